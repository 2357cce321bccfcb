import fs from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ClusterWorld } from "../support/cluster.js";
import { logOf, longRun } from "../support/long-run.js";
import { requireProgram } from "../support/programs.js";
import { World } from "../support/world.js";
import { button, openPage, readAddress, saveScreenshots, serve, taskIs, textOf } from "./support/browser.js";
import { launchBrowser } from "./support/chromium.js";
import { showcase } from "./support/showcase.js";

let browser;
beforeAll(async () => {
  browser = await launchBrowser(requireProgram("chromium", "Install it: apt-get install chromium"));
});
afterAll(() => browser?.close());

/** With SCREENSHOT=docs/guides/dashboard.png, the agent takes its time and the page is saved there. */
test("a failed run explains itself, winds back, works by keyboard and takes decisions", async () => {
  const { SCREENSHOT } = process.env;
  const world = await showcase(SCREENSHOT ? 220 : 0);
  const page = await openPage(browser, await serve(world), { deviceScaleFactor: SCREENSHOT ? 1.5 : 1 });
  const details = page.getByRole("complementary");

  await textOf(page.getByRole("region", { name: "Needs attention" })).toMatch(
    /tax\s+failed[^]*got 149[^]*reprice\s+waiting/,
  );
  await textOf(details).toMatch(/Expected\s+exit 0\s+Actual[^]*got 149[^]*\+ {2}return Math.floor/);
  await textOf(details.getByRole("group", { name: "Proposed" })).toMatch(/node check.js tax\s+not done/);
  await textOf(details.getByRole("group", { name: "Really done" })).toMatch(/Edit check.js\s+denied · scope/);
  await textOf(page.getByRole("group", { name: "Critical path" })).toMatch(/(money|catalogue)[^]*(coupons|tax)$/);
  await textOf(page.getByRole("region", { name: "Cost" })).toMatch(/coupons\s+[\d.]+m?s\s+93.3k tokens\s+\$0\.42/);
  expect(await page.locator("body").innerText()).not.toContain(world.folder);
  if (SCREENSHOT) await page.screenshot({ path: SCREENSHOT });
  await saveScreenshots(page, "failed");
  await details.getByText("Transcript of execute").click();
  await textOf(details).toContain("Working on tax.");

  const paper = () => page.evaluate("getComputedStyle(document.querySelector('aside')).backgroundColor");
  expect(await paper()).toBe("rgb(255, 255, 255)");
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await paper()).toBe("rgb(21, 24, 31)");
  await button(page, "Light or dark").click();
  await expect.poll(paper).toBe("rgb(255, 255, 255)");

  await page.getByRole("slider").press("Home");
  await taskIs(page, "tax", "pending");
  await textOf(page.getByRole("banner")).toMatch(/0 of 8 done[^]*\$0\.00/);
  await textOf(details).toContain("needs money");
  await page.keyboard.press("]");
  await taskIs(page, "money", "running");
  await page.keyboard.press("l");
  await taskIs(page, "tax", "failed");
  await page.keyboard.press("/");
  await page.keyboard.type("shipping\n");
  await page.keyboard.press("ArrowRight");
  await textOf(details).toMatch(/^reprice[^]*40 minutes of database time/);

  await saveScreenshots(page, "waiting");
  // To the panel, then past its close button.
  for (const key of ["Enter", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await textOf(details).toContain("Approved reprice. Go on with: countersign resume --run r1");
  await button(page, "tax: failed").click();
  await details.getByRole("textbox").fill("Round, do not floor.");
  await button(details, "Retry").click();
  await taskIs(page, "totals", "pending");
  expect(world.events("task.approved")).toMatchObject([{ task: "reprice", data: { by: "Test <test@example.com>" } }]);
  expect(world.events("task.told")).toMatchObject([{ task: "tax", data: { text: "Round, do not floor." } }]);
});

test("the page shows what a live agent does, and notices when the run or the server stops", async () => {
  const world = new World().agent(async ({ brief: { phase, attempt }, call, propose, write, report, fs, sleep }) => {
    const pause = async (name) => {
      while (!fs.existsSync(`${process.env.OUT}/${name}`)) await sleep(50);
    };
    if (phase === "propose") return propose("a", { tool: "Bash", parameters: "make check" });
    if (attempt === 1) return report({ status: "ISSUES" });
    await write("a", "half done\n");
    for (let n = 1; n <= 14; n++) await call({ tool: "Read", file_path: `file-${n}` });
    console.log("Reading the parser.");
    await call({ tool: "Bash", parameters: "make check" });
    await pause(attempt === 2 ? "go" : "never");
    console.log("Now the lexer.");
    await pause("again");
    report({ status: "ISSUES" });
  });
  world.plan([
    { id: "slow", gate: "true", attempts: 3 },
    { id: "yes", run: "touch b", gate: "true", human_gate: true },
  ]);
  const server = world.cli("ui", "--json");
  const page = await openPage(browser, await readAddress(server));
  const [details, working] = [page.getByRole("complementary"), page.getByRole("region", { name: "Working now" })];
  await textOf(page.locator("body")).toContain("no run yet");
  const run = world.cli("run", "plan.yaml", "--id", "r1");
  await button(page, "Live").waitFor();
  await button(page, "yes: waiting").click();
  await button(page, "Approve").click();
  await textOf(details).toContain("Approved yes. The run goes on with it.");
  await taskIs(page, "yes", "done");

  await textOf(working).toMatch(/slow executing for [^]*attempt 2[^]*Reading the parser\.[^]*make check/);
  await button(page, "slow: running").click();
  const done = details.getByRole("group", { name: "Really done" });
  await textOf(done).toMatch(/4 earlier[^]*file-14\s+not proposed\s+Bash make check\s+running$/);
  expect(await done.locator(".sign.running").count()).toBe(1);
  await textOf(details.getByRole("group", { name: "Proposed" })).toMatch(/make check\s+running/);
  await saveScreenshots(page, "live");
  fs.writeFileSync(`${world.out}/go`, "");
  await textOf(details.getByRole("log")).toMatch(/Reading the parser[^]*Now the lexer/);
  await button(details, "Attempt 2").click();
  fs.writeFileSync(`${world.out}/again`, "");
  await textOf(details.locator("[aria-pressed=true]")).toBe("Attempt 3");
  await textOf(done).toMatch(/running$/);

  run.kill("SIGINT");
  await run;
  await taskIs(page, "slow", "interrupted");
  await textOf(details).not.toMatch(/running|^slow\s+executing/);

  const resumed = world.cli("resume");
  await textOf(done).toMatch(/running$/);
  server.kill("SIGSTOP");
  await textOf(page.getByRole("alert"))
    .toContain("does not answer")
    .finally(() => server.kill("SIGCONT"));
  await button(page, "Live").waitFor();

  await world.cli("cancel");
  await resumed;
  await textOf(details).toContain("+half done");
  const reported = world
    .events("phase.finished")
    .reduce((ms, { task, data }) => ms + (task === "slow" ? data.ms : 0), 0);
  const cost = page.getByRole("region", { name: "Cost" });
  const readShownMs = async () => 1000 * Number(/slow\s+([\d.]+)s/.exec(await cost.innerText())[1]);
  // No worker reported the cancelled phase, which lasted through the page's wait for the frozen server.
  await expect.poll(readShownMs, { timeout: 30_000 }).toBeGreaterThan(reported + 1000);
});

test("decisions keep their reasons, and the page goes between runs and back", async () => {
  const world = new World();
  const others = [..."abcdefgh"].map((id) => ({ id, run: "true", gate: "true", allow_empty: true }));
  await world.run([
    ...others,
    { id: "yes", run: "touch b", gate: "true", human_gate: true },
    { id: "tab", run: "touch c", gate: "true", human_gate: true },
    { id: "enter", run: "touch d", gate: "true", human_gate: true },
    { id: "script", run: "echo written >left.txt; exit 1", gate: "true", attempts: 1 },
    { id: "red", run: "touch e", gate: "false", attempts: 1 },
  ]);
  const page = await openPage(browser, await serve(world));
  const details = page.getByRole("complementary");
  await button(page, "script: failed").click();
  await textOf(details.getByRole("group", { name: "Really done" })).toContain("left.txt");
  await textOf(details).toContain("+written");
  await button(page, "red: failed").click();
  await textOf(details).toMatch(/gate\s+false[^]*gate, run again\s+false/);
  await textOf(page.getByRole("region", { name: "Cost" })).toContain("2 other tasks");

  await button(page, "yes: waiting").click();
  await button(page, "Approve").click();
  for (const [id, keys] of Object.entries({ tab: ["Tab", "Enter"], enter: ["Enter"] })) {
    await button(page, `${id}: waiting`).click();
    await details.getByLabel("A reason to reject").fill(`Not by ${id}.`);
    for (const key of keys) await page.keyboard.press(key);
    await textOf(details.getByRole("status")).toContain(`Rejected ${id}.`);
    await textOf(details.getByRole("group", { name: "Decisions" })).toContain(`Not by ${id}.`);
    expect(await page.evaluate("document.activeElement.tagName")).toBe("ASIDE");
  }
  expect(world.events("task.approved")).toMatchObject([{ task: "yes" }]);
  await world.cli("resume");
  await taskIs(page, "yes", "done");
  await textOf(page.getByRole("group", { name: "Critical path" })).toMatch(
    /^\s*Critical path\s+([a-h]\s+)*yes\s+final validation$/,
  );

  await page.keyboard.press("/");
  await page.keyboard.type("nothing");
  await page.getByText("No task matches.").waitFor();
  await details.focus();
  await page.keyboard.press("/");
  await page.keyboard.type("red");
  expect(await page.getByLabel("Find a task").inputValue()).toBe("red");
  await textOf(details.locator("[role=status]")).toBe("");

  await world.plan([{ id: "other", run: "false", gate: "true", attempts: 1 }]).cli("run", "plan.yaml", "--id", "r2");
  await button(page, "Open it").click();
  await textOf(details).toMatch(/^Run r2/);
  await page.goBack();
  await textOf(details).toMatch(/^enter\s+failed/);
  await page.getByLabel("Run", { exact: true }).selectOption("r2");
  await textOf(details).toMatch(/^Run r2/);
  await page.evaluate("location.hash = 'run=r2&task=enter'");
  await textOf(details).toContain("no such task");
  await button(details, "Close the task").click();
  await page.evaluate("location.hash = 'run=nope'");
  await textOf(page.getByRole("alert")).toContain("nope");
  await button(page, "Open the latest run").click();
  await taskIs(page, "other", "failed");

  await page.setViewportSize({ width: 390, height: 800 });
  const cutOff = `[...document.querySelectorAll("html, h1, .grow, .events span, .attention b, th")]
    .filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.textContent)`;
  await expect.poll(() => page.evaluate(cutOff)).toEqual([]);
});

test("the page stops advising a merge once the target branch has moved", async () => {
  const world = new World();
  await world.run([{ id: "a", run: "touch a.txt", gate: "true" }]);
  const page = await openPage(browser, await serve(world));
  const details = page.getByRole("complementary");
  await textOf(details).toContain("git merge countersign/r1");

  world.commit({ "other.txt": "moved\n" }, "Move on");
  await textOf(details).toMatch(/main has moved[^]*fork --onto main/);
  expect(await details.innerText()).not.toContain("git merge");
});

test("the diff shows the evidence on its lines", async () => {
  const head = 'const test = require("node:test"), { equal } = require("node:assert"), calc = require("../calc.js");\n';
  const check = (name, call, value) => `test("${name}", () => equal(calc.${call}, ${value}));\n`;
  const world = new World({
    "calc.js": "exports.fee = () => 5;\nexports.old = () => 1;\n",
    "test/calc.js": head + check("old", "old()", 1) + check("fee", "fee()", 5),
  });
  const files = {
    "calc.js": "exports.fee = () => 7;\nexports.mul = (a, b) => a * b;\nexports.big = (a) => a > 100;\n",
    "test/calc.js": head + check("fee", "fee()", 7) + check("multiplies", "mul(3, 4)", 12),
  };
  const writing = (texts) =>
    `async ({ write, report }) => { for (const file of Object.entries(${JSON.stringify(texts)})) await write(...file); report(); }`;
  world.agent(writing(files)).agent(writing({ "test/more.js": head + check("large", "mul(11, 13)", 143) }), "second");
  world.config({ challenger: "second", mutation_budget: "60s", sandbox: "required" });
  const { exit, stderr } = await world.run([{ id: "a", gate: "node --test", mode: "direct", changes_tests: true }]);
  expect(exit, stderr).toBe(0);
  const page = await openPage(browser, `${await serve(world)}#task=a`);
  const diff = page.locator(".diff").first();
  await textOf(diff).toMatch(/a > 100;\s+untested /);
  await textOf(diff).toMatch(/-test\("old".*\s+test lost old/);
  await textOf(diff).toMatch(
    /\+test\("fee".*\s+test changed fee\s+was +equal\(calc.fee\(\), 5\)\s+now +equal\(calc.fee\(\), 7\)/,
  );
  await textOf(diff).toMatch(/\+test\("multiplies".*\s+test added multiplies/);
  await page.getByText("The challenger's tests, which").click();
  await textOf(page.getByRole("complementary")).toContain('+test("large"');
  await saveScreenshots(page, "evidence");
});

test("a cluster's members are listed, and each worker has its lane", async () => {
  const world = await ClusterWorld.open();
  await world.up("--executors", "2");
  const { client } = await world.midway();
  const page = await openPage(browser, await serve(world));
  await taskIs(page, "b", "running");
  const cluster = page.getByRole("region", { name: "Cluster" });
  await textOf(cluster).toContain("orchestrator · leader");
  await textOf(cluster).toMatch(/executor · 1 of \d+ busy/);
  const [{ data }] = world.events("phase.finished");
  await textOf(page.locator(".workers")).toContain(data.worker);
  await textOf(page.locator(".workers")).not.toMatch(/^executor$/m);
  await world.finish(client);
  await taskIs(page, "c", "done");
});

test("hostile text in every field stays text, in an export opened with no repository", async () => {
  const evil = (field) => `${field}"><img src=x onerror=alert(1)></script><script>alert(2)</script>\u001b[2J\u202e`;
  const [id, shell] = [evil("id"), evil("command")];
  const world = new World().agent(async ({ brief, say, ask, call, propose, write, report }) => {
    const evil = (field) => brief.task.id.replace("id", field);
    const file = `${evil("path").split("<", 2).join("<")}.txt`;
    console.log(evil("transcript"));
    say({ type: "usage", input_tokens: 1, output_tokens: 1, cost_usd: 1 });
    if (brief.phase === "propose") return propose({ tool: "Write", file_path: file, reasoning: evil("reasoning") });
    await ask(evil("question"));
    await call({ tool: evil("tool"), file_path: `../${evil("denied")}` });
    await write(file, evil("content"));
    report({ summary: evil("summary"), concerns: [evil("concern"), "W".repeat(3000)] });
  }, "scripted");
  const { exit, stderr } = await world.run({
    name: evil("name"),
    assumptions: [evil("assumption")],
    tasks: [
      {
        id,
        title: evil("title"),
        objective: evil("objective"),
        acceptance: [evil("acceptance")],
        attempts: 1,
        gate: `echo '${shell}'; false`,
      },
      { id: "__proto__", needs: [id], run: "true", gate: "true" },
      { id: "constructor", needs: ["__proto__"], run: "true", gate: "true" },
    ],
  });
  expect(exit, stderr).toBe(1);
  const file = path.join(world.home, "r1.tgz");
  await world.cli("export", file);
  fs.rmSync(path.join(world.repo, ".git"), { recursive: true });

  const page = await openPage(browser, await serve(world, "--log", file));
  await taskIs(page, "constructor", "skipped");
  await textOf(page.getByRole("complementary")).toContain("read from a file");
  for (const fold of await page.locator("details:not([open]) summary").elementHandles()) await fold.click();
  const shown =
    "name id title objective acceptance command path transcript question tool denied content summary concern";
  for (const field of shown.split(" "))
    await textOf(page.locator("body")).toContain(`${field}"><img src=x onerror=alert(1)>`);
  const safe = async () => {
    expect(await page.locator("#app :is(img, script, a)").count()).toBe(0);
    for (const control of ["\u001b", "\u202e"]) expect(await page.locator("#app").textContent()).not.toContain(control);
    const spills =
      "[...document.querySelectorAll('html, main, aside')].some((one) => one.scrollWidth > one.clientWidth)";
    expect(await page.evaluate(spills)).toBe(false);
  };
  await safe();
  await page.keyboard.press("Escape");
  await textOf(page.getByRole("complementary")).toContain('assumption"><img');
  await safe();
});

test("a run of 1,000 tasks is drawn, searched and wound", async () => {
  const world = new World();
  const history = longRun(1000);
  world.write({ "events.jsonl": logOf(history) });
  const page = await openPage(browser, await serve(world, "--log", "events.jsonl"));
  await textOf(page.locator("header")).toContain("999 of 1000 done");
  expect(await page.locator(".node").count()).toBe(1000);
  await page.getByLabel("Find a task").fill("task-500");
  await page.keyboard.press("Enter");
  await expect
    .poll(() => page.locator(".node.related").allTextContents())
    .toEqual(["task-393", "task-400", "task-600"]);

  const { seq } = history.sealed.filter(({ event }) => event.type === "task.landed")[499].event;
  await page.getByLabel("Event", { exact: true }).fill(`${seq}`);
  await textOf(page.locator("header")).toContain("500 of 1000 done");
});
