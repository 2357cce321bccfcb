// Measures whole runs through the executable.
import { fileURLToPath } from "node:url";
import { inTurn, range, timed, withProject } from "../temporary-project.js";

const SLEEPER = fileURLToPath(new URL("../agents/sleeper.sh", import.meta.url));
const TALKER = fileURLToPath(new URL("../agents/talker.sh", import.meta.url));

const chainOf = (length) => ({
  defaults: { gate: "test -s src/0/0.js" },
  tasks: range(length).map((index) => ({
    id: `t${index}`,
    needs: index > 0 ? [`t${index - 1}`] : [],
    run: `echo "// ${index}" >>src/0/${index % 50}.js`,
  })),
});

const SHELL_LOOP = `
for index in $(seq 0 29); do
  git worktree add -q -b task-$index ../work
  (cd ../work; echo "// $index" >>src/0/$index.js; test -s src/0/0.js; git commit -qam t$index)
  git merge -q task-$index
  git worktree remove ../work
done`;

export const chain = {
  work: "30 one-line tasks in a chain, 5,000 files",
  beside: "a shell loop over git worktree",
  atMost: 0.7,
  measure: () =>
    inTurn(
      3,
      () => withProject(5000, (project) => project.run(chainOf(30))),
      () => withProject(5000, (project) => timed(() => project.exec("bash", "-ec", SHELL_LOOP))),
    ),
};

export const parallel = {
  work: "12 tasks of 4 s agent and 4 s gate, four at once",
  beside: "three rounds of agent and gate",
  atMost: 1.12,
  async measure() {
    const tasks = range(12).map((index) => ({ id: `t${index}`, files: [`t${index}`], gate: "sleep 4" }));
    const config = { agent: "sleeper", agents: { sleeper: { harness: "jsonl", command: ["bash", SLEEPER] } } };
    return { ours: await withProject(50, (project) => project.run({ tasks }, config)), theirs: 24_000 };
  },
};

function runTalker(...args) {
  const config = { agent: "talker", agents: { talker: { harness: "jsonl", command: ["bash", TALKER, ...args] } } };
  const tasks = [{ id: "a", mode: "direct", files: ["a"], gate: "true" }];
  return withProject(50, (project) => project.run({ tasks }, config));
}

export const transcript = {
  work: "an agent that prints 100 MB in 10 s",
  beside: "the same agent, printing nothing",
  atMost: 1.1,
  measure: () => inTurn(3, runTalker, () => runTalker("quiet")),
};

const timePerTask = async (length) => (await withProject(50, (project) => project.run(chainOf(length)))) / length;

export const growth = {
  work: "a task, among 300",
  beside: "among 30",
  atMost: 1.1,
  measure: async () => ({ ours: await timePerTask(300), theirs: await timePerTask(30) }),
};

function sleepersOn(executors) {
  const tasks = range(64).map((index) => ({ id: `t${index}`, run: `sleep 5; echo >t${index}`, gate: "true" }));
  const flags = ["--executors", String(executors), "--slots", "1"];
  return withProject(50, (project) => project.runInCluster(flags, { tasks }, { concurrency: 16 }));
}

export const executors = {
  work: "64 tasks of 5 s on 8 executors of one slot",
  beside: "on 1",
  atMost: 1 / 7,
  measure: async () => ({ ours: await sleepersOn(8), theirs: await sleepersOn(1) }),
};
