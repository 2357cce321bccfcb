import { describe, expect, test } from "vitest";
import { forkAt } from "../../../machines/orchestrator/decide/forks.js";
import { evolve } from "../../../machines/orchestrator/evolve.js";
import { buildOrder } from "../../../machines/orchestrator/orders.js";
import { owed } from "../../../machines/orchestrator/owed.js";
import { describeEvent } from "../../../src/projections/sentences.js";
import { History, given, objectId } from "../../support/given.js";

const direct = (id, more = {}) => ({ id, mode: "direct", ...more });
const train = direct("train", { human_gate: true, run: "./train", agent: undefined });
const bash = (parameters) => ({ tool: "Bash", parameters });
const escalation = { rule: "deploys", severity: "escalate", message: "Ask first." };
const red = { rule: "gate", severity: "deny", message: "It failed." };

const decides = (run, decision, more = {}) =>
  run.when({ type: "decision", decision: { by: "P", ...decision }, ...more });
const approve = (run, task, more = {}) => decides(run, { kind: "approve", task, ...more });
const orderOf = (run, id): Record<string, unknown> =>
  buildOrder(
    run.state,
    owed(run.state).find(({ task, kind }) => task === id && kind !== "keep"),
  );

function calls(run, id, action, findings = []) {
  const task = run.task(id);
  const number = (task.attempt.lastCall?.number ?? 0) + 1;
  run.when({ type: "call", job: task.job, number, call: { kind: "action", action, checkout: "/c" }, findings });
  return run.task(id).attempt.lastCall.answer;
}

function proposes(run, id, actions, findings = []) {
  run.when(run.phaseEnds(id, { kind: "proposal", proposal: { proposed_actions: actions } }));
  run.when(run.reply(id, { kind: "proposal", findings }));
}

function keepAll(run) {
  for (const { job } of run.state.keeping) {
    run.when({ type: "result", job, worker: "w", ms: 1, result: { kind: "kept", commit: objectId(2) } });
  }
}

function lands(run, id, parent, tree) {
  run.when(run.passes(id));
  run.when(run.gated(id, parent, tree));
  run.when(run.reply(id, { kind: "landed", commit: objectId(tree) }));
}

function fails(run, id) {
  run.when(run.phaseEnds(id, { kind: "failed", findings: [red] }, null));
}

function checked(run, check, findings = []) {
  const result = { kind: "validation", findings, evidence: [] };
  run.when({ type: "result", job: run.state[check].job, worker: "w", ms: 1, result });
}

/** Amends the run with its own plan, as `edit` leaves it. */
function amend(run, edit) {
  const plan = structuredClone(run.state.written);
  edit(plan, Object.fromEntries(plan.tasks.map((task) => [task.id, task])));
  const { source } = run.state.started;
  return decides(run, { kind: "amend", plan, source: { ...source, blob: `${run.state.seq}` }, was: source.blob });
}

describe("the stop line", () => {
  test("holds its task without a slot, and other work goes on", () => {
    const run = given([train, direct("after", { needs: ["train"] }), direct("other")], { concurrency: 1 });
    expect([run.task("train").phase, ...run.owed()]).toEqual(["waiting", "phase other"]);
    approve(run, "train");
    expect(run.owed()).toEqual(["phase other"]);
    lands(run, "other", 1, 3);
    expect(orderOf(run, "train").base).toBe(objectId(0));
  });

  test.each(["interrupted", "lost"])("asks again after a launch was %s (I4)", (reason) => {
    const run = given([train]);
    approve(run, "train");
    run.when({ type: "stopped", job: run.task("train").job, reason });
    expect([run.task("train").phase, ...run.owed()]).toEqual(["waiting", "keep train"]);
  });

  test("asks again for a second attempt, even when the first was approved in advance (I4)", () => {
    const run = given([direct("first"), { ...train, needs: ["first"] }]);
    decides(run, { kind: "authorise", task: "train" });
    lands(run, "first", 1, 3);
    expect(run.owed()).toEqual(["phase train"]);
    fails(run, "train");
    expect(run.state.phase).toBe("waiting");
    expect(() => decides(run, { kind: "authorise", task: "train" })).toThrow(/first launch only/);
  });

  test("orders no job while nobody drives the run", () => {
    const run = given([train]);
    decides(run, { kind: "approve", task: "train" }, { unattended: true });
    expect(run.owed()).toEqual([]);
    expect(run.when({ type: "resume" })).toEqual(["run.resumed", "task.resumed"]);
  });

  test("refuses an approval of an earlier wait, and a second approval", () => {
    const run = given([train]);
    const seen = run.task("train").waiting.seq;
    approve(run, "train", { seen });
    expect(() => approve(run, "train")).toThrow(/is running/);
    fails(run, "train");
    expect(() => approve(run, "train", { seen })).toThrow(/moved on/);
  });

  test("lets each approved command run once (I4)", () => {
    const run = given([{ id: "a", mode: "strict", human_gate: true, gate: "check" }]);
    proposes(run, "a", [bash("submit"), bash("check")]);
    approve(run, "a");
    const allowed = ["submit", "submit", "check", "check"].map((command) => calls(run, "a", bash(command)).allow);
    expect(allowed).toEqual([true, false, true, true]);
  });

  test("an amendment to the command takes the approval back", () => {
    const run = given([train]);
    decides(run, { kind: "approve", task: "train" }, { unattended: true });
    amend(run, (_, { train }) => (train.run = "./train --bigger"));
    expect([run.task("train").phase, run.task("train").spec.run]).toEqual(["waiting", "./train --bigger"]);
  });

  test("under involve: high a proposal waits once, however often its agent is interrupted", () => {
    const run = given([{ id: "a" }], { involve: "high" });
    proposes(run, "a", []);
    expect(run.task("a").waiting.on).toBe("launch");
    approve(run, "a");
    run.when({ type: "stopped", job: run.task("a").job, reason: "interrupted" });
    expect(run.owed()).toEqual(["phase a"]);
  });
});

describe("an escalation", () => {
  test("of a call is approved for that call, once", () => {
    const run = given([direct("a")]);
    expect(calls(run, "a", bash("deploy"), [escalation]).stop).toBe(true);
    run.when(run.phaseEnds("a", { kind: "stopped" }));
    approve(run, "a");
    expect(orderOf(run, "a")).toMatchObject({ work: objectId(2), approved: [bash("deploy")], feedback: [] });
    expect(calls(run, "a", bash("deploy"), [escalation]).allow).toBe(true);
    expect(calls(run, "a", bash("deploy"), [escalation]).stop).toBe(true);
  });

  test.each([
    [{ tool: "Fetch", parameters: "one" }, { parameters: "another" }],
    [{ tool: "Read", file_path: "one", parameters: "" }, { file_path: "another" }],
  ])("of %j is not approved for %j", (action, change) => {
    const run = given([direct("a")]);
    calls(run, "a", action, [escalation]);
    run.when(run.phaseEnds("a", { kind: "stopped" }));
    approve(run, "a");
    expect(calls(run, "a", { ...action, ...change }, [escalation]).stop).toBe(true);
  });

  test("of a proposal is approved for its calls, but lifts no denial", () => {
    const run = given([{ id: "a" }]);
    proposes(run, "a", [bash("deploy")], [escalation]);
    approve(run, "a");
    expect(calls(run, "a", bash("deploy"), [{ ...escalation, severity: "deny" }]).allow).toBe(false);
    expect(calls(run, "a", bash("deploy"), [escalation]).allow).toBe(true);
  });

  test("of a result is waived, and the gate must still pass", () => {
    const run = given([direct("a", { attempts: 1 })]);
    run.when(run.passes("a"));
    for (let time = 0; time < 2; time++) run.when(run.gated("a", 1, 3, [escalation]));
    approve(run, "a");
    for (let time = 0; time < 2; time++) run.when(run.gated("a", 1, 3, [escalation, red]));
    expect([run.task("a").phase, run.task("a").feedback]).toEqual(["failed", [red]]);
    expect(() => approve(run, "a")).toThrow(/never passes a red gate/);
  });
});

test("a message reaches the agent with one answer, and is in every later brief", () => {
  const run = given([direct("a")]);
  decides(run, { kind: "tell", task: "a", text: "use UTC" });
  expect([calls(run, "a", bash("ls")).text, calls(run, "a", bash("ls")).text]).toEqual([
    expect.stringContaining("use UTC"),
    "approved",
  ]);
  fails(run, "a");
  expect(orderOf(run, "a").notes).toEqual(["use UTC"]);
});

test("a retry reopens only what no other failure holds up", () => {
  const once = (id, needs = []) => direct(id, { attempts: 1, needs });
  const run = given([once("a"), once("b"), once("both", ["a", "b"]), once("last", ["both"]), once("one", ["a"])]);
  fails(run, "a");
  fails(run, "b");
  decides(run, { kind: "retry", task: "a" });
  const standing = ["both", "last", "one"].map((id) => run.task(id).heldUpBy ?? run.task(id).phase);
  expect([...standing, ...run.owed()]).toEqual(["b", "b", "pending", "phase a"]);
});

test("a gate that is put off for another's second try is not called interrupted", () => {
  const run = given([direct("a"), direct("b")]);
  for (const id of ["a", "b"]) run.when(run.passes(id));
  const stop = (id) => run.when({ type: "stopped", job: run.task(id).job, reason: "interrupted" });
  run.when(run.gated("a", 1, 3, [red]));
  stop("b");
  stop("a");
  const stops = run.sealed.flatMap(({ event }) => (event.type === "job.stopped" ? describeEvent(event) : []));
  expect(stops).toEqual([
    expect.stringContaining("b: its gate will start again"),
    "a: interrupted; no attempt is used",
  ]);
});

test("a retry of several tasks takes all of them or none", () => {
  const once = (id, needs = []) => direct(id, { attempts: 1, needs });
  const run = given([once("a"), once("b"), once("both", ["a", "b"])]);
  fails(run, "a");
  fails(run, "b");
  expect(() => decides(run, { kind: "retry", task: "a", others: ["both"] })).toThrow(/both is skipped/);
  decides(run, { kind: "retry", task: "a", others: ["b", "a"], note: "use UTC" });
  expect([run.task("both").phase, ...run.owed()]).toEqual(["pending", "phase a", "phase b"]);
  expect([orderOf(run, "a").notes, orderOf(run, "b").notes]).toEqual([["use UTC"], ["use UTC"]]);
});

test("cancel lets an approved change land, keeps the rest, and is final (I8)", () => {
  const run = given([direct("a"), direct("b"), direct("c", { needs: ["a"] })]);
  run.when(run.passes("a"));
  run.when(run.gated("a", 1, 3));
  const { job } = run.task("b");
  decides(run, { kind: "cancel" });
  expect([run.owed(), run.state.keeping[0].unfinished]).toEqual([["keep b", "land a"], [job]]);
  run.when(run.reply("a", { kind: "landed", commit: objectId(3) }));
  keepAll(run);
  expect([run.state.phase, run.task("c").attempts]).toEqual(["cancelled", 0]);
  expect(() => decides(run, { kind: "retry", task: "b" })).toThrow(/fork/);
});

describe("an amendment", () => {
  test("gates landed work first, and calls an agent only when that fails", () => {
    const run = given([direct("a")]);
    lands(run, "a", 1, 3);
    checked(run, "validation");
    amend(run, (_, { a }) => (a.gate = "stricter"));
    expect(orderOf(run, "a")).toMatchObject({
      kind: "gate",
      work: null,
      task: { gate: "stricter", allow_empty: true },
    });
    for (let time = 0; time < 2; time++) run.when(run.gated("a", 3, 3, [red]));
    expect(orderOf(run, "a")).toMatchObject({ kind: "phase", base: objectId(3), feedback: [red] });
  });

  test("of the criteria has the reviewer read the landed change again", () => {
    const run = given([direct("a")]);
    lands(run, "a", 1, 3);
    run.when({ type: "reload", data: { plan: run.state.written, settings: { ...run.state.settings, reviewer: "r" } } });
    amend(run, (_, { a }) => a.acceptance.push("It is quick."));
    expect(orderOf(run, "a")).toMatchObject({ phase: "review", base: objectId(0), work: objectId(3) });
  });

  test("stops an agent whose objective changed, but not a command whose gate did", () => {
    const run = given([direct("a"), direct("b", { run: "slow" })]);
    const jobs = () => ["a", "b"].map((id) => run.task(id).job);
    const [a, b] = jobs();
    amend(run, (_, tasks) => ((tasks.a.objective = "Another thing."), (tasks.b.gate = "other")));
    expect([jobs()[0] === a, jobs()[1] === b, run.task("a").used]).toEqual([false, true, 0]);
  });

  test("that removes the front of the queue during its rerun leaves the queue moving", () => {
    const run = given([direct("a"), direct("b")]);
    for (const id of ["a", "b"]) run.when(run.passes(id));
    run.when(run.gated("a", 1, 3, [red]));
    amend(run, (plan) => plan.tasks.shift());
    expect([run.owed(), orderOf(run, "b").ahead]).toEqual([["keep a", "gate b"], []]);
  });

  test("from an executor waits if it widens the scope, and outlives a reload", () => {
    const run = given([{ id: "a", files: ["a.js"] }]);
    const suggest = (amendment) =>
      run.when(run.phaseEnds("a", { kind: "proposal", proposal: { proposed_actions: [], amendment } }));
    suggest({ reason: "b.js calls it", files: ["a.js", "b.js"] });
    expect([run.state.phase, run.task("a").spec.files]).toEqual(["waiting", ["a.js"]]);
    approve(run, "a");
    run.when({ type: "reload", data: { plan: run.state.written, settings: run.state.settings } });
    expect(suggest({ reason: "", files: ["b.js"], provides: ["f(x)"] })).toContain("proposal.submitted");
    expect(run.task("a").spec).toMatchObject({ files: ["a.js", "b.js"], provides: ["f(x)"] });
  });
});

test("nothing starts until the kill criteria hold, and an amendment cannot skip them", () => {
  const run = given([direct("a"), direct("b", { needs: ["a"] }), direct("c", { attempts: 1 })]);
  amend(run, (plan) => (plan.kill_criteria = ["small"]));
  lands(run, "a", 1, 3);
  expect(run.owed()).toEqual(["validation undefined", "phase c"]);
  checked(run, "criteria", [red]);
  lands(run, "c", 3, 4);
  checked(run, "validation");
  expect([run.state.phase, run.task("b").attempts, run.state.criteria.findings[0].rule]).toEqual([
    "gaps",
    0,
    "kill-criteria",
  ]);

  amend(run, (plan) => plan.tasks.splice(1, 1));
  expect(buildOrder(run.state, owed(run.state)[0])).toMatchObject({ commands: ["small"], head: objectId(4) });
});

test("a fork at any event goes on, and never launches on the first run's approval (I4)", () => {
  const run = given([train, direct("a", { attempts: 1 }), direct("b", { needs: ["a"] })]);
  fails(run, "a");
  approve(run, "train");
  run.when(run.passes("train"));
  let past;
  for (const { event } of run.sealed) {
    const fork = new History();
    fork.state = past = evolve(past, event);
    fork.append(forkAt(past, "r1", { by: "P", now: 0 }));
    fork.when({ type: "resume" });
    expect(fork.owed()).not.toContain("phase train");
    expect(fork.task("b").phase).toBe(fork.task("a").phase === "failed" ? "skipped" : "pending");
  }
});

test("a change that was about to land is gated again on top of the commits that were adopted (I6)", () => {
  const run = given([direct("a")]);
  run.when(run.passes("a"));
  run.when(run.gated("a", 1, 3));
  run.when({ type: "halt", reason: "Someone has moved the branch." });
  const credit = { models: [], summary: "", concerns: [], warnings: [] };
  const commits = { parent: objectId(0), commit: objectId(4), tree: objectId(5), work: objectId(6), paths: [], credit };
  const task = { ...run.task("a").spec, id: "theirs" };
  const adopt = { kind: "adopt", ...commits, task, findings: [], waived: [], evidence: [] };
  expect(decides(run, adopt)).toEqual(["landing.withdrawn", "commits.adopted"]);
  expect(() => decides(run, adopt)).toThrow("has moved on");

  run.when({ type: "resume" });
  expect(orderOf(run, "a")).toMatchObject({ kind: "gate", head: objectId(4) });
  run.when(run.gated("a", 5, 7));
  expect(run.task("a").attempt.approval.data.landing).toMatchObject({ parent: objectId(4), tree: objectId(7) });
});
