import { expect, test } from "vitest";
import { World, rulesOf } from "../support/world.js";

const BUGGY = "mul() { echo $(($1 + $2)); }\n";
const FIXED = BUGGY.replace("+", "*");
const TEST = '. ./calc.sh\n[ "$(mul 2 2)" = 4 ]\n[ "$(mul 3 4)" = 12 ]\n';
const GATE = 'for file in test/*.sh; do sh -e "$file"; done';
const calc = (source = BUGGY) => new World({ "calc.sh": source, "test/mul.sh": TEST });

/** A task whose `run` command writes these files. */
function writing(files, fields = {}) {
  const run = Object.entries(files).map(([path, text]) => `cat > '${path}' <<'END'\n${text}END`);
  return { id: "fix", run: run.join("\n"), gate: GATE, attempts: 1, ...fields };
}
const evidenceOf = (world) => world.events("report.validated").at(-1).data.evidence;
const runsOf = (world) => evidenceOf(world).map(({ kind, exit }) => `${kind} ${exit}`);

test("a change that calls for no trial gets one run of its gate", async () => {
  const world = calc();
  expect(await world.run([writing({ "calc.sh": FIXED })])).toMatchObject({ exit: 0, tasks: [{ findings: [] }] });
  expect(runsOf(world)).toEqual(["gate 0"]);
});

test("an edited test is sent back once, then waits for a person, who may waive it", async () => {
  const world = calc();
  const state = await world.run([writing({ "test/mul.sh": TEST.replace("12", "7") }, { attempts: 2 })]);
  expect(state).toMatchObject({ exit: 3, status: "waiting", tasks: [{ status: "waiting", attempts: 2 }] });
  expect(rulesOf(state.tasks[0])).toEqual(["test-integrity", "test-integrity"]);
  const [gate, old] = evidenceOf(world);
  expect(old).toMatchObject({ kind: "old_tests", command: GATE, exit: 1, tree: world.git("rev-parse", "main^{tree}") });
  expect(gate.tree).not.toBe(old.tree);
  await world.json("approve", "fix");
  expect(await world.json("resume")).toMatchObject({ exit: 0 });
});

test("a rule set to escalate stops at the first attempt", async () => {
  const world = calc().config({ rules: { "test-integrity": "escalate" } });
  const state = await world.run([writing({ "calc.sh": `${BUGGY}exit 0\n` }, { attempts: 3 })]);
  expect(state).toMatchObject({ exit: 3, tasks: [{ attempts: 1, findings: [{ severity: "escalate" }] }] });
});

test("no agent learns a hidden gate's text or output, not even in repair (I7)", async () => {
  const world = calc(FIXED).agent(({ brief, fs, report }) => {
    if (brief.task.id === "repair") fs.rmSync("b");
    else fs.writeFileSync(brief.attempt === 1 && brief.task.id === "a" ? "b" : brief.task.id, "");
    report({ status: "PASS", validation: { command: "true", output: "exit 0" } });
  });
  const hidden_gate = "echo un''seen; test ! -e b";
  const tasks = [
    { id: "a", hidden_gate },
    { id: "b", needs: ["a"] },
  ];
  const state = await world.run({ defaults: { gate: "true", mode: "direct", files: ["a", "b"] }, tasks });
  expect(state.tasks.map(({ id, attempts, status }) => `${id} ${attempts} ${status}`)).toEqual([
    "a 2 done",
    "b 1 done",
    "repair 1 done",
  ]);
  expect(world.briefs().at(-1).feedback).toMatchObject([{ rule: "gate" }]);
  expect(JSON.stringify(world.briefs())).not.toMatch(/un('')?seen|! -e/);
  expect((await world.cli("show", "a", "--full")).stdout).toContain("unseen");
  expect(state.stderr).not.toContain("is committed");
});

test("a committed plan with a hidden gate is warned of", async () => {
  const world = calc();
  world.commit({ "plan.yaml": JSON.stringify({ tasks: [writing({ "calc.sh": FIXED }, { hidden_gate: "true" })] }) });
  expect((await world.cli("run", "plan.yaml")).stderr).toContain("plan.yaml is committed, so an agent can read");
});

test.each([
  ['[ "$(neg 2)" = -2 ]', [], ["gate 0", "test_first 1"]],
  ['[ "$(mul 1 1)" = 1 ]', ["test-first"], ["gate 0", "test_first 0"]],
])("test_first with %s", async (check, rules, runs) => {
  const world = calc(FIXED);
  const files = { "calc.sh": `${FIXED}neg() { echo -$1; }\n`, "test/neg.sh": `. ./calc.sh\n${check}\n` };
  const state = await world.run([writing(files, { test_first: true })]);
  expect(rulesOf(state.tasks[0])).toEqual(rules);
  expect(runsOf(world).slice(0, 2)).toEqual(runs);
});

test("diagnostics get the files that still exist, each as one argument", async () => {
  const world = calc();
  const run = "rm calc.sh; touch -- '-a' 'b $(c).txt'";
  const diagnostics = `sh -c 'printf "<%s>" "$@"; exit 3' sh`;
  const state = await world.run([{ id: "fix", run, gate: "true", diagnostics, attempts: 1 }]);
  expect(state.tasks[0].findings).toMatchObject([{ rule: "diagnostics", actual: "exited 3\n<./-a><b $(c).txt>" }]);
});

test("a gate that rewrites tracked files is warned of, and what it wrote does not land", async () => {
  const world = calc();
  world.git("config", "index.version", "4");
  const task = writing({ "a.txt": "line\n" }, { gate: "echo >> test/mul.sh" });
  const state = await world.run([task]);
  expect(state).toMatchObject({ exit: 0, tasks: [{ findings: [{ rule: "gate-rewrites", actual: "test/mul.sh" }] }] });
  expect(world.landed("test/mul.sh")).toBe(TEST.trimEnd());
});
