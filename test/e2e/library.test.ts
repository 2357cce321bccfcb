import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { execaNode } from "execa";
import { expect, test } from "vitest";
import { processesWith, uniqueNap } from "../support/processes.js";
import { ROOT } from "../support/programs.js";
import { World, until, writeFiles } from "../support/world.js";

const ENTRY = path.join(ROOT, "dist/services/library/index.js");

/** Starts a program outside the repository. `script` runs in it, so it can use only its argument. */
function startProgram(world, script, given = {}) {
  writeFiles(world.home, {
    "program.mjs": `import fs from "node:fs";
      import * as library from "${pathToFileURL(ENTRY)}";
      const look = () => [process.cwd(), process.eventNames().map(String)];
      const before = look();
      const result = await (${script})({ ...library, ...${JSON.stringify({ cwd: world.repo, ...given })}, fs });
      const children = fs.readFileSync("/proc/self/task/" + process.pid + "/children", "utf8");
      fs.writeFileSync("result.json", JSON.stringify({ result, children, before, after: look() }));`,
  });
  return execaNode("program.mjs", {
    cwd: world.home,
    env: world.env,
    extendEnv: false,
    nodeOptions: [],
    ipc: false,
    reject: false,
  });
}

async function useLibrary(world, script, given?) {
  expect(await startProgram(world, script, given)).toMatchObject({ stdout: "", stderr: "", exitCode: 0 });
  const { result, children, before, after } = JSON.parse(fs.readFileSync(path.join(world.home, "result.json"), "utf8"));
  expect([children, after]).toEqual(["", before]);
  return result;
}

test("calls run side by side, print nothing, and resolve to what their commands print", async () => {
  const world = new World();
  world.write({
    "loud.mjs": 'console.log("out"); console.error("err"); setInterval(() => {}, 1e6); export default {};',
  });
  const { state, verdict, early, events, notices } = await useLibrary(world, async ({ audit, replay, run, cwd }) => {
    const [events, notices] = [[], []];
    const plan = { tasks: [{ id: "a", run: "echo a >a", gate: "cat a" }] };
    const [state, verdict] = await Promise.all([
      run({ cwd, plan, id: "r1", onEvent: (event) => events.push(event) }),
      audit({ cwd, config: "loud.mjs", gate: "false", onNotice: (line) => notices.push(line) }),
    ]);
    return { state, verdict, events, notices, early: await replay({ log: state.log, until: 1 }) };
  });
  expect(state).toMatchObject({ status: "done" });
  expect(state).toEqual(JSON.parse((await world.cli("status", "--json")).stdout));
  expect(events).toEqual(world.events());
  expect(early.tasks).toMatchObject([{ status: "pending" }]);
  expect(verdict).toMatchObject({ status: "deviation", uncommitted: true });
  expect(notices[0]).toContain("auditing the uncommitted work");
});

test("bad input rejects with its cause, and stores nothing", async () => {
  const world = new World();
  const errors = await useLibrary(world, ({ audit, replay, run, cwd }) => {
    const plan = { tasks: [{ id: "a", needs: ["ghost"], run: "true", gate: "true" }] };
    const calls = [run({ cwd, plan }), run({ cwd }), audit("main"), replay({ cwd: "nowhere" })];
    return Promise.all(calls.map((call) => call.catch(({ exitCode, message }) => `${exitCode} ${message}`)));
  });
  expect(errors).toEqual([
    expect.stringMatching(/^2 plan-\w+:\d+: .*ghost/),
    expect.stringMatching(/^2 run needs a plan/),
    expect.stringMatching(/^2 audit takes one object/),
    expect.stringMatching(/^2 cwd: there is no folder "nowhere"/),
  ]);
  expect(fs.existsSync(path.join(world.repo, ".git/countersign/plans"))).toBe(false);
});

test("an abort, a callback that throws and the caller's death each stop the run, and it resumes (I10)", async () => {
  const world = new World();
  const nap = uniqueNap();
  const plan = { tasks: [{ id: "a", run: `test -e $OUT/go || sleep ${nap}; echo a >a`, gate: "cat a" }] };
  const outcomes = await useLibrary(
    world,
    async ({ run, cwd, plan }) => {
      const control = new AbortController();
      const onEvent = ({ type }) => type === "task.dispatched" && control.abort();
      const { status } = await run({ cwd, plan, id: "r1", signal: control.signal, onEvent });
      const failing = run({ cwd, plan, id: "r1", onEvent: () => Promise.reject(new Error("mine")) });
      return [status, await failing.catch(({ message }) => message)];
    },
    { plan },
  );
  expect([outcomes, processesWith(nap)]).toEqual([["running", "mine"], []]);

  const resume = ({ run, cwd, plan }) => run({ cwd, plan, id: "r1" });
  const caller = startProgram(world, resume, { plan });
  await until(() => processesWith(`sleep\0${nap}`).length > 0);
  const stops = world.events("job.stopped").length;
  caller.kill("SIGKILL");
  await until(() => world.events("job.stopped").length > stops);
  expect(processesWith(nap)).toEqual([]);
});

test("importing the package loads no more than a policy's import does", async () => {
  const listInputs = async (entry) => {
    const options = { bundle: true, write: false, metafile: true, format: "esm", platform: "node" } as const;
    const { metafile } = await build({
      ...options,
      entryPoints: [entry],
      external: ["./call.js"],
      absWorkingDir: ROOT,
    });
    return Object.keys(metafile.inputs);
  };
  const ofPolicy = await listInputs("dist/src/index.js");
  expect(await listInputs(ENTRY)).toEqual([...ofPolicy, "dist/services/library/index.js"]);
});
