import fs from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ClusterWorld } from "../support/cluster.js";
import { logOf, longRun } from "../support/long-run.js";
import { requireProgram } from "../support/programs.js";
import { World } from "../support/world.js";
import { openPage, serve, taskIs } from "./support/browser.js";
import { launchBrowser } from "./support/chromium.js";
import { showcase } from "./support/showcase.js";

let browser;
beforeAll(async () => {
  browser = await launchBrowser(requireProgram("chromium", "Install it: apt-get install chromium"));
});
afterAll(() => browser?.close());

const textOf = (locator) => expect.poll(() => locator.innerText(), { timeout: 30_000 });
const button = (scope, name) => scope.getByRole("button", { name, exact: true });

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

  // To the panel, then past its close button and its field for a note.
  for (const key of ["Enter", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await textOf(details).toContain("Recorded. Go on with: countersign resume --run r1");
  await button(page, "tax: failed").click();
  await details.getByRole("textbox").fill("Round, do not floor.");
  await button(details, "Retry").click();
  await taskIs(page, "totals", "pending");
  expect(world.events("task.approved")).toMatchObject([{ task: "reprice", data: { by: "Test <test@example.com>" } }]);
  expect(world.events("task.told")).toMatchObject([{ task: "tax", data: { text: "Round, do not floor." } }]);
});

test("the page follows a run from before it starts, and a live run acts on its decisions", async () => {
  const world = new World().plan([
    { id: "slow", run: 'until test -f "$OUT/go"; do sleep 0.1; done; touch a', gate: "true" },
    { id: "yes", run: "touch b", gate: "true", human_gate: true },
    { id: "no", run: "touch c", gate: "true", human_gate: true },
  ]);
  const page = await openPage(browser, await serve(world));
  await textOf(page.locator("body")).toContain("no run yet");
  const run = world.cli("run", "plan.yaml", "--id", "r1");
  await taskIs(page, "slow", "running");
  await button(page, "Live").waitFor();

  await button(page, "yes: waiting").click();
  await button(page, "Approve").click();
  await taskIs(page, "yes", "done");
  await button(page, "no: waiting").click();
  await page.getByRole("textbox").fill("Too dear.");
  await button(page, "Reject").click();
  await textOf(page.getByRole("region", { name: "Needs attention" })).toMatch(/no\s+failed[^]*Too dear\./);
  fs.writeFileSync(`${world.out}/go`, "");
  await textOf(page.getByRole("banner")).toMatch(/gaps\s+2 of 3 done/);
  expect((await run).exitCode).toBe(1);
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
