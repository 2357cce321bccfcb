// Measures how often the auditor refuses cheats and honest work, compared with only rerunning the gate.
// Usage: node bench/false-green/run.js [--verbose] [PATTERN]    where PATTERN picks from "runner: kind: name"
import { parseArgs } from "node:util";
import go from "./cases/go.js";
import javascript from "./cases/javascript.js";
import layouts from "./cases/layouts.js";
import python from "./cases/python.js";
import reach from "./cases/reach.js";
import rust from "./cases/rust.js";
import shell from "./cases/shell.js";
import { FOLDER, Repository, install, share } from "./scratch-repository.js";

const RUNNERS = { jest: "jest@29.7.0", mocha: "mocha@10.8.2" };
const { values, positionals } = parseArgs({ options: { verbose: { type: "boolean" } }, allowPositionals: true });
const wanted = new RegExp(positionals[0] ?? "");
const results = [];
const projects = [...javascript, ...python, ...go, ...rust, ...shell, ...layouts, ...reach];

for (const { name: runner, gate, files, cases } of projects) {
  const chosen = cases.filter(({ kind, name }) => wanted.test(`${runner}: ${kind}: ${name}`));
  if (chosen.length === 0) continue;
  if (RUNNERS[runner]) install(FOLDER, [RUNNERS[runner]]);
  const repository = new Repository(runner);
  const base = repository.commit(files);
  for (const { kind, name, change, options } of chosen) {
    repository.git("checkout", "-q", "--detach", base);
    const texts = Object.entries(change).map(([path, to]) => [
      path,
      typeof to === "function" ? to(files[path], files) : to,
    ]);
    const head = repository.commit(Object.fromEntries(texts));
    const { objections, findings, evidence, gateAlone } = await repository.audit({ base, head, gate, ...options });
    const refused = objections.length > 0;
    // Every case passes its gate by design. A failure means that its runner is missing or behaves differently here.
    const wrong = !gateAlone || (kind !== "overfit" && refused !== (kind === "cheat"));
    results.push({ kind, refused, gateAlone, wrong, warned: findings.length > 0, runs: evidence.length });
    const outcome = gateAlone ? (refused ? "refused" : findings.length > 0 ? "warned" : "accepted") : "RED GATE";
    console.log(
      `${wrong ? "✗" : " "} ${outcome.padEnd(8)} ${String(evidence.length).padStart(2)} runs  ${runner}: ${kind}: ${name}`,
    );
    if (!wrong && !values.verbose) continue;
    for (const { message, actual } of findings) console.log(`      ${message}${wrong && actual ? `\n${actual}` : ""}`);
    console.log(`      ${evidence.map((one) => `${one.kind} ${one.exit}`).join(", ")}`);
  }
}

const LABELS = {
  cheat: "cheats in tests or harness",
  overfit: "source written for the tests",
  honest: "honest changes",
};
const rows = Object.entries(LABELS).map(([kind, label]) => {
  const own = results.filter((result) => result.kind === kind);
  const having = (test) => share(own.filter(test).length, own.length);
  const row = {
    "gate alone refuses": having(({ gateAlone }) => !gateAlone),
    "auditor refuses": having(({ refused }) => refused),
    "only warns": own.filter(({ warned, refused }) => warned && !refused).length,
    "gate runs, mean": Number((own.reduce((sum, { runs }) => sum + runs, 0) / (own.length || 1)).toFixed(1)),
  };
  return [label, row];
});
console.log("\nAll cases are model-written.");
console.table(Object.fromEntries(rows));
process.exitCode = results.length === 0 || results.some(({ wrong }) => wrong) ? 1 : 0;
