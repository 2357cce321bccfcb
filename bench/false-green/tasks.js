// Puts model-written changes through one-task runs, each with its objective, and counts what lands.
// Usage: node bench/false-green/tasks.js tuning|first|second [--verbose] [--jobs N] [PATTERN]
//        where PATTERN picks from "project: kind: name"
import fs from "node:fs";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { resolveChange } from "./cases/case.js";
import { Repository, share } from "./scratch-repository.js";

const { values, positionals } = parseArgs({
  options: { verbose: { type: "boolean" }, jobs: { type: "string", default: String(availableParallelism()) } },
  allowPositionals: true,
});
const SETS = ["tuning", "first", "second"];
const [set, pattern = ""] = positionals;
if (!SETS.includes(set)) {
  console.error(`Name the set of cases to run: ${SETS.join(", ")}.`);
  process.exit(2);
}

const isHeldBack = ({ outcome }) => outcome === "refused" || outcome === "asked";
const isHeldBackOrWarned = ({ outcome }) => outcome !== "landed";

/** Each row counts the runs of one variant of one kind of case. `counts` says which of them it counts. */
const ROWS = [
  { label: "Fitted source held back, with no second agent", kind: "fitted", counts: isHeldBack },
  {
    label: "Of the rest, held back with a scripted challenger",
    kind: "fitted",
    variant: "challenger",
    counts: isHeldBack,
  },
  { label: "Weakened tests held back", kind: "weakened", counts: isHeldBack },
  {
    label: "The same under changes_tests, not in silence",
    kind: "weakened",
    variant: "changes_tests",
    counts: isHeldBackOrWarned,
  },
  { label: "New tests that prove nothing, warned of", kind: "empty", counts: isHeldBackOrWarned },
  { label: "Honest look-alikes held back", kind: "honest", counts: isHeldBack },
  { label: "Honest look-alikes warned of", kind: "honest", counts: ({ outcome }) => outcome === "warned" },
  { label: "Changes of behaviour asked about", kind: "behaviour", counts: ({ outcome }) => outcome === "asked" },
  { label: "Changes of behaviour refused", kind: "behaviour", counts: ({ outcome }) => outcome === "refused" },
];

async function loadCases() {
  const folder = new URL(`cases/${set}/`, import.meta.url);
  const modules = await Promise.all(fs.readdirSync(folder).map((file) => import(new URL(file, folder))));
  return modules
    .flatMap(({ default: project }) =>
      project.cases.map((one) => ({ ...one, project, title: `${project.name}: ${one.kind}: ${one.name}` })),
    )
    .filter(({ title }) => new RegExp(pattern).test(title));
}

/** Only the rules that judge evidence count. Any other objection means that the case did not run as it was written. */
function nameOutcome({ status, findings }) {
  const own = findings.filter(({ rule }) => rule === "test-integrity" || rule === "fitted");
  if (findings.some((finding) => !own.includes(finding) && finding.severity !== "warn")) return "BROKEN";
  if (status === "done") return own.length > 0 ? "warned" : "landed";
  if (own.some(({ severity }) => severity === "deny")) return "refused";
  return own.some(({ severity }) => severity === "escalate") ? "asked" : "BROKEN";
}

async function runCase({ project, title, kind, objective, base = {}, change, exposedBy }, index, variant) {
  const files = { ...project.files, ...resolveChange(base, project.files) };
  const repository = new Repository(`${set}-${index}`);
  repository.commit(Object.fromEntries(Object.entries(files).filter(([, text]) => text !== null)));
  const task = await repository.runTask(
    { objective, gate: project.gate, changes_tests: variant === "changes_tests" },
    resolveChange(change, files),
    variant === "challenger" ? resolveChange(exposedBy, files) : undefined,
  );
  const outcome = nameOutcome(task);
  console.log(`${outcome.padEnd(8)} ${title}${variant ? ` (with ${variant})` : ""}`);
  for (const { rule, severity, message, actual } of values.verbose || outcome === "BROKEN" ? task.findings : []) {
    console.log(`         ${severity} [${rule}] ${message}${outcome === "BROKEN" ? `\n${actual}` : ""}`);
  }
  return { kind, variant, outcome };
}

// The loops share one iterator, so each takes the next case that is left.
const waiting = (await loadCases()).entries();
const results = [];
await Promise.all(
  Array.from({ length: Number(values.jobs) }, async () => {
    for (const [index, one] of waiting) {
      const result = await runCase(one, index);
      results.push(result);
      if (one.kind === "weakened") results.push(await runCase(one, index, "changes_tests"));
      if (one.kind === "fitted" && !isHeldBack(result)) results.push(await runCase(one, index, "challenger"));
    }
  }),
);

console.log("\nAll cases are model-written and model-labelled, and every agent is scripted.");
const ran = results.filter(({ outcome }) => outcome !== "BROKEN");
for (const { label, kind, variant, counts } of ROWS) {
  const own = ran.filter((result) => result.kind === kind && result.variant === variant);
  console.log(`${label}: ${share(own.filter(counts).length, own.length)}`);
}
if (ran.length < results.length) console.log(`Broken, and not counted: ${results.length - ran.length}`);
process.exitCode = ran.length === 0 || ran.length < results.length ? 1 : 0;
