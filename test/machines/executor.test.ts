// The executor's chart, driven by scripted steps.
import { expect, test } from "vitest";
import { createActor, toPromise } from "xstate";
import { executorMachine } from "../../machines/executor.js";

const outcome = { kind: "report" };
const RESULTS = {
  runAgent: { outcome, transcript: "transcript" },
  runCommand: { outcome },
  collectArtifacts: { artifacts: "list" },
  save: { work: "commit" },
};
const PREPARE = ["lease", "setUp", "restoreWork"];
const FINISH = ["collectArtifacts", "save", "release"];

async function execute({ phase = "execute", run = undefined, failing = undefined, stopped = false }) {
  const steps = [];
  const states = new Set();
  async function runStep(step) {
    steps.push(step);
    if (step === failing) throw new Error("The disk is full.");
    return RESULTS[step] ?? {};
  }
  const input = { job: { phase, task: { run }, account: "main" }, services: { runStep, isStopped: () => stopped } };
  const actor = createActor(executorMachine, { input });
  actor.subscribe(({ value }) => states.add(value));
  return { steps, states, result: await toPromise(actor.start()) };
}

test("a challenger gets the work's tests in place of the work", async () => {
  expect((await execute({ phase: "challenge" })).steps).toEqual([
    "lease",
    "setUp",
    "placeTests",
    "runAgent",
    ...FINISH,
  ]);
});

test("a challenger and a command together reach every state", async () => {
  const reached = new Set([
    ...(await execute({ phase: "challenge" })).states,
    ...(await execute({ run: "make" })).states,
  ]);
  expect(reached).toEqual(new Set(Object.keys(executorMachine.states)));
});

test.each([
  [{ phase: "execute" }, ["runAgent", ...FINISH]],
  [{ phase: "evidence" }, ["runAgent", ...FINISH]],
  [{ run: "make" }, ["runCommand", ...FINISH]],
  [{ phase: "propose" }, ["runAgent", "release"]],
  [{ phase: "review" }, ["runAgent", "release"]],
  [{ phase: "propose", failing: "runAgent" }, ["runAgent", "release"]],
  [{ run: "make", failing: "runCommand" }, ["runCommand", "save", "release"]],
])("the steps of %o", async (job, steps) => {
  expect((await execute(job)).steps).toEqual([...PREPARE, ...steps]);
});

test("the result holds what each step gave", async () => {
  const { result } = await execute({});
  expect(result).toEqual({
    kind: "phase",
    account: "main",
    outcome,
    transcript: "transcript",
    artifacts: "list",
    work: "commit",
  });
});

test.each([
  ["lease", ["release"], undefined],
  ["setUp", ["release"], undefined],
  ["restoreWork", ["release"], undefined],
  ["runAgent", ["save", "release"], "commit"],
  ["collectArtifacts", ["save", "release"], "commit"],
  ["save", ["release"], undefined],
])("an error in %s is trouble, and is followed by %j (I8)", async (failing, rest, work) => {
  const { steps, result } = await execute({ failing });
  expect(steps.slice(steps.indexOf(failing) + 1)).toEqual(rest);
  expect([result.outcome, result.work]).toEqual([{ kind: "trouble", message: "The disk is full." }, work]);
});

test("a stopped phase still saves its work", async () => {
  const { result } = await execute({ failing: "runAgent", stopped: true });
  expect(result).toMatchObject({ outcome: { kind: "stopped" }, work: "commit" });
});

test("an error while releasing does not change the result", async () => {
  expect((await execute({ failing: "release" })).result).toEqual((await execute({})).result);
});
