// Measures whole runs through the executable.
import { fileURLToPath } from "node:url";
import { inLab, inTurn, range, timed } from "../lab.js";

const SLEEPER = fileURLToPath(new URL("../agents/sleeper.sh", import.meta.url));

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
      () => inLab(5000, (lab) => lab.run(chainOf(30))),
      () => inLab(5000, (lab) => timed(() => lab.exec("bash", "-ec", SHELL_LOOP))),
    ),
};

export const parallel = {
  work: "12 tasks of 4 s agent and 4 s gate, four at once",
  beside: "the agents, gates and validation alone",
  atMost: 1.15,
  async measure() {
    const tasks = range(12).map((index) => ({ id: `t${index}`, files: [`t${index}`], gate: "sleep 4" }));
    const config = { agent: "sleeper", agents: { sleeper: { harness: "jsonl", command: ["bash", SLEEPER] } } };
    return { ours: await inLab(50, (lab) => lab.run({ tasks }, config)), theirs: 28_000 };
  },
};

const timePerTask = async (length) => (await inLab(50, (lab) => lab.run(chainOf(length)))) / length;

export const growth = {
  work: "a task, among 300",
  beside: "among 30",
  atMost: 1.1,
  measure: async () => ({ ours: await timePerTask(300), theirs: await timePerTask(30) }),
};

function sleepersOn(executors) {
  const tasks = range(64).map((index) => ({ id: `t${index}`, run: `sleep 5; echo >t${index}`, gate: "true" }));
  const flags = ["--executors", String(executors), "--slots", "1"];
  return inLab(50, (lab) => lab.runInCluster(flags, { tasks }, { concurrency: 16 }));
}

export const executors = {
  work: "64 tasks of 5 s on 8 executors of one slot",
  beside: "on 1",
  atMost: 1 / 7,
  measure: async () => ({ ours: await sleepersOn(8), theirs: await sleepersOn(1) }),
};
