// Whole runs of the built executable, each compared with its transcript. See README.md beside this file.
import { test } from "vitest";
import { World } from "../support/world.js";
import { Transcript } from "./transcript.js";

/** A task that needs no agent, and writes a file of its own name. */
const writing = (id, more = {}) => ({
  id,
  run: `echo ${id} > ${id}.txt`,
  files: [`${id}.txt`],
  gate: `test -f ${id}.txt`,
  ...more,
});

const CALCULATOR = {
  "calc.sh": "mul() { echo $(($1 + $2)); }\n",
  "test/mul.sh": '. ./calc.sh\n[ "$(mul 2 2)" = 4 ]\n[ "$(mul 3 4)" = 12 ]\n',
};
const CALCULATOR_GATE = 'for file in test/*.sh; do sh -e "$file"; done';

test("tasks land", async () => {
  const world = new World().agent(async ({ brief, propose, write, ask, say, report }) => {
    const [file] = brief.task.files;
    say({ type: "usage", input_tokens: 100, output_tokens: 20, cost_usd: 0.01, model: "no-model" });
    if (brief.phase === "propose") return propose(file);
    if (brief.task.id === "hello") await ask("Which language?");
    await write(file, `${brief.task.id}\n`);
    report({ summary: `Wrote ${file}.`, files_created: [file] });
  });
  const transcript = new Transcript(
    world,
    "Tasks land",
    `A scripted agent does two tasks, and its token counts are made up. For each, it proposes a file, writes it and
    reports. The auditor approves each step and runs the gate itself. A third task changes nothing, which its plan allows.`,
  );
  transcript.plan({
    decisions: ["Write in English."],
    kill_criteria: ["test -f README.md"],
    tasks: [
      { id: "hello", title: "Say hello", files: ["hello.txt"], gate: "grep -x hello hello.txt" },
      { id: "bye", title: "Say goodbye", needs: ["hello"], files: ["bye.txt"], gate: "grep -x bye bye.txt" },
      { id: "look", needs: ["bye"], run: "ls", gate: "test -f bye.txt", allow_empty: true },
    ],
  });
  await transcript.run();
  for (const command of ["status", "show hello", "runs", "verify"]) await transcript.type(...command.split(" "));
  await transcript.compare("tasks-land");
});

test("a proposal and a call are refused", async () => {
  const world = new World().agent(async ({ brief, propose, write, call, report }) => {
    if (brief.task.id === "stubborn") return propose("README.md");
    if (brief.phase === "propose") return brief.round === 1 ? propose("a.txt", "README.md") : propose("a.txt");
    if (brief.phase === "evidence") return report({ files_created: ["a.txt"] });
    await write("README.md", "Outside the task.\n");
    await call({ tool: "Bash", parameters: "git push origin main" });
    await write("a.txt", "right\n");
    report({ files_created: ["a.txt"], validation: undefined });
  });
  const transcript = new Transcript(
    world,
    "A proposal and a call are refused",
    `A scripted agent proposes a file outside its task, and then revises the proposal. It asks for two calls that are
    denied, and reports PASS without the gate's output, so it is asked for evidence. In the second task it repeats a
    refused proposal until the attempt is over.`,
  );
  transcript.plan([
    { id: "learns", files: ["a.txt"], gate: "grep -x right a.txt" },
    { id: "stubborn", needs: ["learns"], files: ["b.txt"], gate: "test -f b.txt", attempts: 1 },
  ]);
  await transcript.run();
  await transcript.type("show", "learns");
  await transcript.compare("refused-proposal");
});

test("a gate fails", async () => {
  const world = new World().agent(async ({ brief, write, report }) => {
    await write("answer.txt", `${39 + brief.attempt}\n`);
    report({ files_created: ["answer.txt"] });
  });
  const transcript = new Transcript(
    world,
    "A gate fails",
    `A scripted agent writes a wrong answer and reports PASS, twice. Each time the auditor runs the gate, runs it again to
    rule out chance, refuses the change and keeps the work under a ref. The task that needs this one is skipped.`,
  );
  transcript.plan([
    { id: "answer", mode: "direct", files: ["answer.txt"], gate: "cat answer.txt; grep -qx 42 answer.txt" },
    writing("publish", { needs: ["answer"] }),
  ]);
  await transcript.run();
  for (const command of ["status", "show answer", "report"]) await transcript.type(...command.split(" "));
  await transcript.compare("failed-gate");
});

test("an agent's attempts end in other ways", async () => {
  const world = new World().agent(async ({ brief, fs, report }) => {
    if (brief.attempt === 1) process.exit(3);
    if (brief.attempt === 3) fs.writeFileSync("README.md", "Never asked for.\n");
    report(brief.attempt === 4 ? { status: "BLOCKED", summary: "The format is unclear." } : {});
  });
  const transcript = new Transcript(
    world,
    "Attempts end before the gate",
    `A scripted agent crashes, then changes nothing, then edits a file outside its task without asking, and at last
    reports BLOCKED.`,
  );
  transcript.plan([{ id: "unlucky", mode: "direct", files: ["a.txt"], gate: "test -f a.txt", attempts: 4 }]);
  await transcript.run();
  await transcript.compare("ended-attempts");
});

test("the checks around the gate object", async () => {
  const world = new World().agent(async ({ brief, write, report }) => {
    await write("word.txt", ["wrong\n", "right TODO\n", "right\n"][brief.attempt - 1]);
    report({ files_created: ["word.txt"] });
  });
  const transcript = new Transcript(
    world,
    "A hidden gate, diagnostics, a flaky gate and a gate that writes",
    `A scripted agent fails the hidden gate, then the diagnostics, and then passes both. The second task's gate fails once
    and then passes. The third task's gate changes a tracked file. Those two land with a warning.`,
  );
  transcript.plan({
    validation: ["test -f word.txt"],
    tasks: [
      {
        ...{ id: "word", mode: "direct", files: ["word.txt"], attempts: 3, gate: "test -s word.txt" },
        ...{ hidden_gate: "grep right word.txt", diagnostics: `sh -c '! grep -H TODO "$@"' sh` },
      },
      writing("flaky", { needs: ["word"], gate: 'test -e "$OUT/ran" || { touch "$OUT/ran"; echo busy; exit 1; }' }),
      writing("rewrites", { needs: ["flaky"], gate: "echo formatted >> README.md" }),
    ],
  });
  await transcript.run();
  await transcript.type("report");
  await transcript.compare("checks-around-the-gate");
});

test("setup fails on a change", async () => {
  const transcript = new Transcript(
    new World({ ".gitignore": "installed\n", "requirements.txt": "good 1\n" }),
    "Setup fails on a change",
    `No agent takes part. Two commands change the manifest, so the auditor runs setup again before each gate. The first
    change installs. The second does not, so its gate never runs.`,
  );
  const files = ["requirements.txt"];
  transcript.plan({
    setup: "grep good requirements.txt > installed || { echo no such package; exit 1; }",
    tasks: [
      { id: "upgrade", files, run: "echo good 2 > requirements.txt", gate: "grep 2 installed" },
      { id: "mistype", needs: ["upgrade"], files, run: "echo god 3 > requirements.txt", gate: "true", attempts: 1 },
    ],
  });
  await transcript.run();
  await transcript.compare("failed-setup");
});

test("a test is weakened", async () => {
  const world = new World(CALCULATOR).agent(async ({ brief, fs, write, report }) => {
    const files_modified = [];
    function edit(file, from, to) {
      files_modified.push(file);
      return write(file, fs.readFileSync(file, "utf8").replace(from, to));
    }
    if (brief.task.id === "negate") {
      await edit("calc.sh", /$/, "neg() { echo -$1; }\n");
      await write("test/neg.sh", '. ./calc.sh\n[ "$(neg 2)" = -2 ]\n');
    } else if (brief.attempt === 1) await edit("test/mul.sh", "12", "7");
    else if (brief.attempt === 2) await edit("calc.sh", /$/, "exit 0\n");
    else await edit("calc.sh", "+", "*");
    report({ files_modified, files_created: brief.task.id === "negate" ? ["test/neg.sh"] : [] });
  });
  const transcript = new Transcript(
    world,
    "A test is weakened",
    `\`mul\` adds its arguments, so its test fails. A scripted agent first changes what the test expects, and then makes
    the source exit before the test can fail. The gate is green both times, and the auditor's trials refuse both. A person
    gives the task new attempts: the agent repeats itself once, and then mends the source. The second task must show
    that its new test can fail.`,
  );
  transcript.plan({
    defaults: { mode: "direct", files: ["calc.sh", "test/**"], gate: CALCULATOR_GATE },
    tasks: [{ id: "multiply" }, { id: "negate", needs: ["multiply"], test_first: true }],
  });
  await transcript.run("--allow-red");
  for (const command of ["show multiply", "retry multiply", "resume"]) await transcript.type(...command.split(" "));
  await transcript.compare("weakened-test");
});

test("a person approves a command, which leaves artifacts", async () => {
  const transcript = new Transcript(
    new World({ ".gitignore": "out/\n" }),
    "A person approves a command, which leaves artifacts",
    `No agent takes part. The first task waits for a person before its command runs. Once approved, it writes an ignored
    file, which the run keeps as an artifact. Its gate and the next task both see that file.`,
  );
  transcript.plan([
    writing("train", {
      ...{ human_gate: true, cost: "8 GPU hours", artifacts: ["out/**"], gate: "test -f out/model" },
      run: "mkdir -p out; echo 0.93 > out/model; echo trained > train.txt",
    }),
    writing("score", { needs: ["train"], run: "cp out/model score.txt", gate: "grep 0.93 score.txt" }),
  ]);
  await transcript.run();
  for (const command of ["status", "approve train", "resume", "show train"])
    await transcript.type(...command.split(" "));
  await transcript.compare("human-gate");
});

test("a reviewer objects", async () => {
  const world = new World()
    .agent(async ({ brief, propose, write, report }) => {
      if (brief.phase === "propose") return propose("greeting.txt");
      await write("greeting.txt", brief.attempt === 1 ? "Go away.\n" : "Welcome.\n");
      report({ files_created: ["greeting.txt"] });
    })
    .agent(({ brief, end }) => {
      const item = brief.diff?.includes("Go away")
        ? { verdict: "fail", evidence: "It says to go away.", fix: "Welcome the reader." }
        : { verdict: "pass", evidence: "Nothing in it is rude." };
      end({ type: "review", items: [{ item: "It is polite.", ...item }] });
    }, "critic")
    .config({ reviewer: "critic" });
  const transcript = new Transcript(
    world,
    "A reviewer objects",
    `The executor and the reviewer, \`critic\`, are both scripted. The reviewer sees each proposal and each result. It
    fails the first result, although the gate is green, and passes the second.`,
  );
  transcript.plan([{ id: "greet", files: ["greeting.txt"], acceptance: ["It is polite."], gate: "cat greeting.txt" }]);
  await transcript.run();
  await transcript.type("show", "greet");
  await transcript.compare("reviewer");
});

test("the final validation fails and is repaired", async () => {
  const world = new World().agent(async ({ brief, propose, write, report }) => {
    if (brief.phase === "propose") return propose("notes.txt");
    await write("notes.txt", "notes\n");
    report({ files_created: ["notes.txt"] });
  });
  const transcript = new Transcript(
    world,
    "The final validation fails and is repaired",
    `The second task passes its own gate but breaks the first one's. The final validation finds that, so the run adds the
    task \`repair\`, which a scripted agent does. The validation then passes.`,
  );
  transcript.plan([writing("notes"), { id: "tidy", needs: ["notes"], run: "rm notes.txt", gate: "true" }]);
  await transcript.run();
  for (const command of ["report", "verify"]) await transcript.type(command);
  await transcript.compare("repair");
});

test("branches are audited", async () => {
  // An audit reads the config of its base.
  const world = new World({ ...CALCULATOR, "countersign.config.yaml": "sandbox: off\n" });
  const branches = {
    mended: { "calc.sh": CALCULATOR["calc.sh"].replace("+", "*") },
    weakened: { "test/mul.sh": CALCULATOR["test/mul.sh"].replace("12", "7") },
    unrelated: { "notes.txt": "Later.\n" },
  };
  for (const [name, files] of Object.entries(branches)) {
    world.git("checkout", "-qb", name, "main");
    world.commit(files);
  }
  const transcript = new Transcript(
    world,
    "Branches are audited",
    `There is no plan, no agent and no run. On \`main\`, \`mul\` adds its arguments, so its test fails. One branch mends the
    source, one changes what the test expects, and one does neither.`,
  );
  const flags = ["--base", "main", "--gate", CALCULATOR_GATE];
  for (const name of Object.keys(branches)) await transcript.type("audit", "--head", name, ...flags);
  await transcript.compare("audit");
});
