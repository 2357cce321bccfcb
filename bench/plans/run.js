// How the time to read a plan grows: each format at a quarter of the limits and at the limits, in one process.
// Usage: node bench/plans/run.js [NAME...]
import { serialiseBundle } from "../../dist/src/plan/bundle.js";
import { readPlan } from "../../dist/src/plan/read.js";
import { checkReadiness } from "../../dist/src/plan/readiness.js";
import { resolvePlan } from "../../dist/src/plan/resolve.js";

const TASKS = 10_000;
/** With this in each task, 10,000 of them come close to 16 MiB. */
const BODY = "Change the parser in `src/a.ts` so that it keeps each line, and say why.\n".repeat(18);

const each = (length, make) => Array.from({ length }, (_, at) => make(at + 1));
const text = (make) => (length) => each(length, make).join("");
const json = (key, make) => (length) => JSON.stringify({ [key]: each(length, make) }, undefined, 1);
const before = (id) => (id > 1 ? [id - 1] : []);
const nested = BODY.replace(/^(?=.)/gm, "      ");
const leaf = (id) => [`${id}_a${id}_plan.md`, `---\ndepends_on: [${before(id)}]\n---\n## Task Breakdown\n${BODY}`];

const PLANS = {
  "native.yaml": (length) =>
    `defaults: {gate: &gate "true"}\ntasks:\n${text((id) => `  - id: ${id}\n    gate: ${id % 2 ? "*gate" : "make"}\n    objective: |\n${nested}`)(length)}`,
  "native.json": json("tasks", (id) => ({ id, objective: BODY, needs: before(id) })),
  "superpowers.md": text(
    (id) => `### Task ${id}: a\n**Files:**\n- Create: \`${id}.ts\`\n\n${BODY}Run: \`npm test\`\nExpected: PASS\n`,
  ),
  "spec-kit.md": text((id) => `- [ ] T${id} ${id % 5000 ? "[P]" : ""} a\n${nested}`),
  "kiro.md": text((id) => `- [ ] ${id}. a\n  - [ ] ${id}.1 b\n${nested}    - _Requirements: 1.1_\n`),
  "openspec.md": text((id) => `## ${id}. a\n- [ ] ${id}.1 b\n${nested}`),
  "markdown.md": text((id) => `## T${id}: a\nBlocked by: ${before(id)}\nObjective: ${BODY}`),
  "general.md": text((id) => `## Step ${id}: a\n${BODY}`),
  "checklist.md": text((id) => `- [ ] Change part ${id}\n${nested}`),
  "cursor.plan.md": (length) =>
    `---\ntodos:\n${text((id) => `  - id: ${id}\n    content: |\n${nested}`)(length)}---\n${BODY}`,
  "beads.jsonl": text((id) => {
    const dependencies = before(id).map((other) => ({ depends_on_id: other, type: "blocks" }));
    return `${JSON.stringify({ id, title: "a", description: BODY, issue_type: "task", dependencies })}\n`;
  }),
  "gsd.md": text((id) => `<task>\n<name>a</name>\n<files>${id}.ts</files>\n<action>${BODY}</action>\n</task>\n`),
  "ralph.json": json("userStories", (id) => ({ id, description: BODY, priority: -id, passes: false })),
  "task-master.json": json("tasks", (id) => ({ id, details: BODY, dependencies: before(id) })),
  "steps.json": json("steps", (id) => ({ id, description: BODY, depends_on: before(id) })),
  "plan-tree": (length) => serialiseBundle({ files: Object.fromEntries(each(length, leaf)) }),
};

/** Processor seconds, which other work on the machine disturbs less than it does the clock. */
function secondsToRead(name, source) {
  const started = process.cpuUsage();
  const read = readPlan(name, source);
  const { plan, problems } = resolvePlan(read, { flags: { agent: "claude", gate: "true" }, config: {}, installed: [] });
  checkReadiness(plan.tasks, read);
  const { user, system } = process.cpuUsage(started);
  const fault = problems.find(({ severity }) => severity === "error");
  if (fault) throw new Error(`${name}: ${fault.message}`);
  return (user + system) / 1e6;
}

const chosen = process.argv.slice(2);
console.log("| plan | MiB | seconds | against a quarter of it |\n| --- | --- | --- | --- |");
for (const [name, make] of Object.entries(PLANS).filter(([one]) => chosen.length === 0 || chosen.includes(one))) {
  secondsToRead(name, make(TASKS / 20));
  const [quarter, whole] = [secondsToRead(name, make(TASKS / 4)), secondsToRead(name, make(TASKS))];
  console.log(
    `| ${name} | ${(make(TASKS).length / 2 ** 20).toFixed(1)} | ${whole.toFixed(1)} | ${(whole / quarter).toFixed(1)}× |`,
  );
}
