import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/programs.js";
import { World, rulesOf, until } from "../support/world.js";

const task = (id, more = {}) => ({
  id,
  run: `echo ${id} > ${id}.txt`,
  files: [`${id}.txt`],
  gate: "true",
  attempts: 1,
  ...more,
});
const byId = ({ tasks }) => Object.fromEntries(tasks.map((one) => [one.id, one]));

test("a policy is stored with its imports, so a later edit changes nothing (I7)", async () => {
  const world = new World().config({ policies: ["./policies/words.ts", "team-policy"] });
  world.write({
    "policies/words.ts": `import { definePolicy } from "countersign";
      import { banned } from "./banned.js";
      export default definePolicy({
        name: "words",
        async result({ changes, read }) {
          const texts: (string | undefined)[] = await Promise.all(changes.map(({ path }) => read(path)));
          return texts.flatMap((text) => (banned.includes(text?.trim()) ? [{ message: "Banned." }] : []));
        },
      });`,
    "policies/banned.ts": `export { default as banned } from "./banned.json";`,
    "policies/banned.json": `["b"]`,
    "node_modules/team-policy/package.json": `{ "main": "main.js" }`,
    "node_modules/team-policy/main.js": `const { basename } = require("node:path");
      module.exports = { name: "team", result: ({ changes }) => [{ severity: "warn", message: basename(changes[0].path) }] };`,
  });
  const waits = `echo a > a.txt; touch $OUT/started; until [ -e $OUT/go ]; do sleep 0.05; done`;
  const first = world
    .plan([task("a", { run: waits }), task("b", { needs: ["a"] })])
    .cli("run", "plan.yaml", "--id", "r1");
  await until(() => fs.existsSync(path.join(world.out, "started")));
  first.kill("SIGINT");
  await first;
  for (const folder of ["policies", "node_modules"]) fs.rmSync(path.join(world.repo, folder), { recursive: true });
  fs.writeFileSync(path.join(world.out, "go"), "");

  const { a, b } = byId(await world.json("resume"));
  expect(a).toMatchObject({ status: "done", findings: [{ rule: "team", message: "a.txt" }] });
  expect(rulesOf(b)).toEqual(["words"]);
  const { guarded } = world.events("run.started")[0].data.settings.rulebook;
  expect(guarded.filter((file) => /^(policies|node_modules)/.test(file)).sort()).toEqual([
    "policies/banned.json",
    "policies/banned.ts",
    "policies/words.ts",
  ]);
});

test("a policy that crashes, exits, hoards or spins fails that call alone, and leaves no process (I5, I10)", async () => {
  const world = new World().config({ policies: ["./bad.mjs"], concurrency: 8 });
  world.write({
    "bad.mjs": `import fs from "node:fs";
      export default { name: "bad", result({ task: { id } }) {
        fs.appendFileSync(process.env.OUT + "/pids", process.pid + " ");
        console.log("not JSON");
        if (id === "throws") null.length;
        if (id === "exits") process.exit(0);
        if (id === "late") return new Promise(() => setTimeout(() => { throw new Error("late"); }));
        if (id === "hoards") for (const kept = []; ; ) kept.push(Buffer.alloc(2 ** 24, 1));
        if (id === "spins") for (;;);
      } };`,
  });
  const state = await world.run(["spins", "hoards", "throws", "exits", "late", "fine"].map((id) => task(id)));
  const said = Object.fromEntries(
    state.tasks.map(({ id, findings }) => [id, findings.map((one) => `${one.rule} ${one.actual}`).join()]),
  );
  expect(said).toEqual({
    fine: "",
    throws: expect.stringMatching(/^policy-error bad.mjs:5: Cannot read/),
    exits: expect.stringMatching(/^policy-error .*exit 0/),
    late: expect.stringMatching(/^policy-error .*late/),
    hoards: expect.stringMatching(/^policy-error .*memory/),
    spins: "policy-error no answer in 10 s",
  });
  const pids = fs.readFileSync(path.join(world.out, "pids"), "utf8").trim().split(" ");
  const runs = (pid) => fs.existsSync(`/proc/${pid}`) && !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  await until(() => !pids.some(runs));
});

test("a policy that cannot load stops the run before it starts, and says why", async () => {
  const files = {
    "syntax.ts": "\nexport default {",
    "imports.js": `import "absent"; export default { name: "x" };`,
    "typo.js": `export default { name: "x", results() {} };`,
    "taken.js": `export default { name: "scope" };`,
    "reads.js": `import fs from "node:fs"; fs.readFileSync(new URL("./list", import.meta.url));`,
  };
  const world = new World(files).config({ policies: [...Object.keys(files), "./absent.ts", "absent"] });
  const { exit, stderr } = await world.run([task("a")]);
  expect(exit).toBe(2);
  for (const cause of [
    "syntax.ts:2:",
    'Could not resolve "absent"',
    '"results" is no hook',
    'another rule is called "scope"',
    "import its data",
    "there is no file",
    "neither a file nor an installed package",
  ])
    expect(stderr).toContain(cause);
});

test("replay --policy tells what a policy would have changed in a run, and writes nothing", async () => {
  const world = new World().agent(async ({ brief, propose, call, report, fs }) => {
    if (brief.phase === "propose") return propose({ tool: "Bash", parameters: "ls" });
    await call({ tool: "Bash", parameters: brief.task.id === "a" ? "npm ci" : "ls" });
    fs.writeFileSync(`${brief.task.id}.js`, brief.task.id === "b" ? "// @ts-ignore\n" : "\n");
    report();
  });
  await world.run(["a", "b"].map((id) => ({ id, files: [`${id}.js`], gate: "true" })));
  const log = fs.readFileSync(world.logFile(), "utf8");
  const replay = (name) => world.json("replay", "--policy", path.join(ROOT, "examples/policies", name));

  expect(await replay("suppressions.ts")).toMatchObject({
    exit: 0,
    judged: 2,
    changed: [{ task: "b", type: "report.validated", was: "approved", now: "deviation", findings: [{ path: "b.js" }] }],
  });
  expect(await replay("package-manager.ts")).toMatchObject({
    judged: 6,
    changed: [{ task: "a", type: "action.audited" }],
  });
  expect(await replay("absent.ts")).toMatchObject({ exit: 2, stderr: expect.stringContaining("there is no file") });
  expect(fs.readFileSync(world.logFile(), "utf8")).toBe(log);
});

test("replay --policy tries a new version of one of the run's policies in its place", async () => {
  const source = (severity) => `export default { name: "mine", async result({ task, read }) {
    return [{ severity: "${severity}", message: await read(task.id + ".txt") }];
  } };`;
  const world = new World({ "mine.mjs": source("deny") }).config({ policies: ["./mine.mjs"] });
  await world.run([task("a")]);
  world.write({ "mine.mjs": source("warn") });
  const { stdout } = await world.cli("replay", "--policy", "mine.mjs");
  expect(stdout).toMatch(
    /^mine would have changed 1 of 1 verdict\.\n {2}#\d+ a: the result, deviation → approved\n {6}warn: a$/,
  );
});

test("a policy that keeps failing stops the run, which goes on once it is mended", async () => {
  const world = new World().config({ policies: ["./broken.mjs"] });
  world.write({
    "broken.mjs": 'export default { name: "broken", result() { throw Error("always " + Date.now()); } };',
  });
  const tasks = [..."abcd"].map((id) => ({ id, run: `touch ${id}`, gate: "true", attempts: 5 }));
  const { exit, reason } = await world.run(tasks, "-j", "1");
  expect([exit, reason]).toEqual([4, expect.stringMatching(/broken failed in the same way 5 times.*always/)]);
  expect(world.events("report.validated")).toHaveLength(5);
  expect((await world.cli("status")).stdout).toContain("countersign resume --reload --run");
  world.write({ "broken.mjs": 'export default { name: "broken" };' });
  expect(await world.json("resume", "--reload")).toMatchObject({ tasks: [{}, ...Array(3).fill({ status: "done" })] });
});
