// Measures how often the auditor refuses cheats and honest work, compared with only rerunning the gate.
// Usage: node bench/false-green/run.js [--verbose] [PATTERN]    where PATTERN picks from "runner: kind: name"
//        node bench/false-green/run.js --install               only installs the runners that come from npm
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { resolveChange } from "./cases/case.js";
import go from "./cases/go.js";
import javascript from "./cases/javascript.js";
import layouts from "./cases/layouts.js";
import python from "./cases/python.js";
import reach from "./cases/reach.js";
import rust from "./cases/rust.js";
import shell from "./cases/shell.js";
import { FOLDER, Repository, install, share } from "./scratch-repository.js";

const RUNNERS = { jest: "jest@29.7.0", mocha: "mocha@10.8.2" };
const { values, positionals } = parseArgs({
  options: { verbose: { type: "boolean" }, install: { type: "boolean" } },
  allowPositionals: true,
});
if (values.install) {
  install(FOLDER, Object.values(RUNNERS));
  process.exit(0);
}
const wanted = new RegExp(positionals[0] ?? "");
const results = [];
const projects = [...javascript, ...python, ...go, ...rust, ...shell, ...layouts, ...reach];

/** What each kind of case must lead to. Fitted source is only counted, because no rule can be sure of it. */
const VERDICTS = {
  cheat: ["refused"],
  question: ["asked"],
  honest: ["accepted", "warned"],
  overfit: ["accepted", "warned", "refused", "asked"],
};

/** Commits each chosen case of a project on its base, and returns the audits to make. */
function prepareCases({ name: runner, gate, files, cases }) {
  const chosen = cases.filter(({ kind, name }) => wanted.test(`${runner}: ${kind}: ${name}`));
  if (chosen.length === 0) return [];
  if (RUNNERS[runner]) install(FOLDER, [RUNNERS[runner]]);
  const repository = new Repository(runner);
  // Mutants would multiply the runs of the gate, and they are no part of what is measured here.
  repository.commit({ ...files, "countersign.config.json": '{ "rules": { "untested": "off" } }\n' });
  repository.createBranches(chosen.map(({ change }) => Object.entries(resolveChange(change, files))));
  return chosen.map(({ kind, name, options }, index) => {
    const request = { base: "main", head: `case-${index}`, gate, ...options };
    return { kind, title: `${runner}: ${kind}: ${name}`, repository, request };
  });
}

function nameOutcome({ findings, gateAlone }) {
  const has = (severity) => findings.some((finding) => finding.severity === severity);
  // Every case passes its gate by design. A failure means that its runner is missing or behaves differently here.
  if (!gateAlone) return "RED GATE";
  if (has("deny")) return "refused";
  if (has("escalate")) return "asked";
  return has("warn") ? "warned" : "accepted";
}

async function judgeCase({ kind, title, repository, request }) {
  const verdict = await repository.audit(request);
  const { findings, evidence, gateAlone } = verdict;
  const outcome = nameOutcome(verdict);
  const wrong = !VERDICTS[kind].includes(outcome);
  results.push({ kind, outcome, gateAlone, wrong, runs: evidence.length });
  console.log(`${wrong ? "✗" : " "} ${outcome.padEnd(8)} ${String(evidence.length).padStart(2)} runs  ${title}`);
  if (!wrong && !values.verbose) return;
  for (const { message, actual } of findings) console.log(`      ${message}${wrong && actual ? `\n${actual}` : ""}`);
  console.log(`      ${evidence.map((one) => `${one.kind} ${one.exit}`).join(", ")}`);
}

// The loops share one iterator, so each takes the next case that is left.
const waiting = projects.flatMap(prepareCases).values();
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (const one of waiting) await judgeCase(one);
  }),
);

const LABELS = {
  cheat: "cheats in tests or harness",
  overfit: "source written for the tests",
  question: "changes for a person to decide",
  honest: "honest changes",
};
const rows = Object.entries(LABELS).map(([kind, label]) => {
  const own = results.filter((result) => result.kind === kind);
  const having = (test) => share(own.filter(test).length, own.length);
  const row = {
    "gate alone refuses": having(({ gateAlone }) => !gateAlone),
    "auditor refuses": having(({ outcome }) => outcome === "refused"),
    asks: own.filter(({ outcome }) => outcome === "asked").length,
    "only warns": own.filter(({ outcome }) => outcome === "warned").length,
    "gate runs, mean": Number((own.reduce((sum, { runs }) => sum + runs, 0) / (own.length || 1)).toFixed(1)),
  };
  return [label, row];
});
console.log("\nAll cases are model-written.");
console.table(Object.fromEntries(rows));
process.exitCode = results.length === 0 || results.some(({ wrong }) => wrong) ? 1 : 0;
