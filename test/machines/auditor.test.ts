// The auditor's chart, driven by scripted steps.
import { describe, expect, test } from "vitest";
import { createActor, toPromise } from "xstate";
import { auditorMachine } from "../../machines/auditor.js";
import { deny, warn } from "../../src/model/findings.js";

const applied = { parent_tree: "parent", tree: "tree", paths: ["a.js"] };
const fail = (rule, rerun = true) => ({
  findings: [deny(rule, "It failed.", { actual: "exit 1" })],
  failed: true,
  rerun,
});

function createChangeJob(task = {}, rules = {}) {
  return {
    kind: "gate",
    task: { diagnostics: "lint", hidden_gate: "hidden", ...task },
    settings: { rulebook: { rules } },
  };
}
const CHANGE = createChangeJob();
const REPEATED = { ...CHANGE, base: "base", mayHaveClashed: true };
const CHALLENGED = { ...CHANGE, challenge: "commit" };
const VALIDATION = { kind: "validation", commands: ["test"] };

const UP_TO_GATE = ["apply", "judge", "prepare", "analyse", "runGate", "restore"];
const AFTER_GATES = ["runTrials", "checkFitted", "runMutants"];
const ALL_STEPS = [...UP_TO_GATE, "diagnose", "runHiddenGate", ...AFTER_GATES, "release"];
const ONE_VALIDATION = ["prepare", "validate", "release"];

/** `script` gives each step's result, an error to throw, or a list with one of those for each call. */
async function audit(job, script = {}, stopped = false) {
  const steps = [];
  const states = new Set();
  async function runStep(step) {
    const answer = [script[step] ?? {}].flat()[steps.filter((one) => one === step).length] ?? {};
    steps.push(step);
    if (answer instanceof Error) throw answer;
    return step === "apply" ? { applied, ...answer } : answer;
  }
  const actor = createActor(auditorMachine, { input: { job, services: { runStep, isStopped: () => stopped } } });
  actor.subscribe(({ value }) => states.add(value));
  const result = await toPromise(actor.start());
  return { steps, states, result };
}

const listRules = ({ findings }) => findings.map(({ rule }) => rule);

test("a change and a validation together reach every state", async () => {
  const audits = [audit(CHALLENGED), audit(VALIDATION), audit(REPEATED, { runGate: fail("gate") })];
  const reached = new Set(["starting", ...(await Promise.all(audits)).flatMap(({ states }) => [...states])]);
  expect(reached).toEqual(new Set(Object.keys(auditorMachine.states)));
});

test("a proposal is only judged", async () => {
  const findings = [warn("scope", "It is close to the limit.")];
  expect(await audit({ kind: "proposal" }, { judge: { findings } })).toMatchObject({
    steps: ["judge"],
    result: { kind: "proposal", findings },
  });
});

describe("a change", () => {
  const without = (...skipped) => ALL_STEPS.filter((step) => !skipped.includes(step));

  test.each([
    ["passes every step", CHANGE, {}, ALL_STEPS],
    ["conflicts", CHANGE, { apply: fail("conflict") }, ["apply"]],
    ["is refused by a policy", CHANGE, { judge: fail("scope") }, ["apply", "judge"]],
    [
      "was refused, but a person waived that",
      { ...CHANGE, waived: fail("scope").findings },
      { judge: fail("scope") },
      ALL_STEPS,
    ],
    ["fails its setup", CHANGE, { prepare: fail("gate") }, ["apply", "judge", "prepare", "release"]],
    ["weakens a test", CHANGE, { analyse: { findings: fail("test-integrity").findings } }, without("runMutants")],
    ["fails its gate", CHANGE, { runGate: fail("gate") }, without("runHiddenGate", ...AFTER_GATES)],
    [
      "fails its gate again",
      REPEATED,
      { runGate: fail("gate") },
      [...UP_TO_GATE, "diagnose", "checkEnvironment", "checkForClash", "release"],
    ],
    [
      "fails its setup again",
      REPEATED,
      { prepare: fail("gate") },
      ["apply", "judge", "prepare", "checkForClash", "release"],
    ],
    ["passes its gate the second time", REPEATED, {}, ALL_STEPS],
    ["was challenged", CHALLENGED, {}, [...without("runMutants", "release"), "runChallenge", "runMutants", "release"]],
    [
      "was challenged and fails its gate",
      CHALLENGED,
      { runGate: fail("gate") },
      without("runHiddenGate", ...AFTER_GATES),
    ],
    ["fails its diagnostics", CHANGE, { diagnose: fail("diagnostics") }, without("runMutants")],
    ["is fitted", CHANGE, { checkFitted: fail("fitted") }, without("runMutants")],
    ["has fitted turned off", createChangeJob({}, { fitted: "off" }), {}, without("checkFitted")],
    ["has untested turned off", createChangeJob({}, { untested: "off" }), {}, without("runMutants")],
    ["fails its hidden gate", CHANGE, { runHiddenGate: fail("gate") }, without(...AFTER_GATES)],
    ["has no diagnostics", createChangeJob({ diagnostics: undefined }), {}, without("diagnose")],
    ["has diagnostics turned off", createChangeJob({}, { diagnostics: "off" }), {}, without("diagnose")],
    ["has no hidden gate", createChangeJob({ hidden_gate: undefined }), {}, without("runHiddenGate")],
  ])("that %s", async (_, job, script, steps) => {
    expect(await audit(job, script)).toMatchObject({ steps, result: { kind: "gate", inspection: applied } });
  });

  test("lists failed commands before findings on tests, and evidence in the order in which it ran", async () => {
    const script = Object.fromEntries(
      ALL_STEPS.map((step) => [step, { findings: [warn(step, "")], evidence: [step] }]),
    );
    const { inspection } = (await audit(CHANGE, { ...script, prepare: {}, release: {} })).result;
    expect(listRules(inspection)).toEqual([
      "apply",
      "judge",
      "runGate",
      "diagnose",
      "runHiddenGate",
      "analyse",
      "restore",
      ...AFTER_GATES,
    ]);
    expect(inspection.evidence).toEqual(without("prepare", "release"));
  });

  test.each([
    ["a failed gate", { runGate: fail("gate") }, true],
    ["a gate that ran out of time", { runGate: fail("timeout", false) }, false],
    [
      "diagnostics that only warn",
      { diagnose: { ...fail("diagnostics"), findings: [warn("diagnostics", "")] } },
      false,
    ],
  ])("asks for a rerun, or not, after %s", async (_, script, rerun) => {
    expect((await audit(CHANGE, script)).result.inspection.rerun).toBe(rerun);
  });

  test.each(ALL_STEPS)("is released and gets no verdict after an error in %s (I5)", async (step) => {
    const script = { [step]: new Error("The disk is full.") };
    const { steps, result } = await audit(CHANGE, script);
    expect(steps).toEqual([
      ...ALL_STEPS.slice(0, ALL_STEPS.indexOf(step) + 1).filter((one) => one !== "release"),
      "release",
    ]);
    expect(result).toEqual({ kind: "trouble", message: "The disk is full." });
  });

  test.each([[new Error("aborted")], [fail("gate")]])(
    "is released and gets no verdict when it is stopped",
    async (runGate) => {
      const { steps, result } = await audit(CHANGE, { runGate }, true);
      expect([steps.at(-1), result]).toEqual(["release", { kind: "stopped" }]);
    },
  );
});

describe("a validation", () => {
  const TWICE = [...ONE_VALIDATION, ...ONE_VALIDATION];

  test.each([
    ["passes", {}, ONE_VALIDATION, []],
    ["fails, then passes", { validate: [fail("gate"), {}] }, TWICE, ["flaky"]],
    ["fails twice", { validate: [fail("gate"), fail("gate")] }, TWICE, ["gate"]],
    ["runs out of time", { validate: fail("timeout", false) }, ONE_VALIDATION, ["timeout"]],
    ["fails its setup once", { prepare: [fail("gate"), {}] }, ["prepare", "release", ...ONE_VALIDATION], ["flaky"]],
  ])("that %s", async (_, script, steps, rules) => {
    const outcome = await audit(VALIDATION, script);
    expect([outcome.steps, listRules(outcome.result)]).toEqual([steps, rules]);
  });

  test("that is repeated keeps the second run's evidence, and quotes the first run's failure", async () => {
    const { result } = await audit(VALIDATION, {
      validate: [{ ...fail("gate"), evidence: ["first"] }, { evidence: ["second"] }],
    });
    expect(result).toMatchObject({ evidence: ["second"], findings: [{ severity: "warn", actual: "exit 1" }] });
  });

  test("without commands runs nothing", async () => {
    expect(await audit({ ...VALIDATION, commands: [] })).toMatchObject({ steps: [], result: { findings: [] } });
  });

  test("is released, and not repeated, after an error", async () => {
    expect(await audit(VALIDATION, { validate: new Error("The disk is full.") })).toMatchObject({
      steps: ONE_VALIDATION,
      result: { kind: "trouble" },
    });
  });
});
