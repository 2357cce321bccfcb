// Sorts the verdicts on real commits into outcomes, and sums them up.
import { toOneLine } from "../../dist/src/base/text/escape.js";
import { share } from "../false-green/scratch-repository.js";

const SEVERITIES = { refused: "deny", asked: "escalate", warned: "warn" };
const LABELS = {
  approved: "Approved",
  warned: "Approved with warnings",
  asked: "Asked as a question",
  refused: "Refused",
  "red gate": "The gate failed",
  error: "No verdict",
};

export function nameOutcome({ findings }) {
  // Every listed commit passes its gate, so a failure means a fault in the clone or in how the auditor ran the gate.
  if (findings.some(({ rule, severity }) => rule === "gate" && severity === "deny")) return "red gate";
  const isFound = (outcome) => findings.some(({ severity }) => severity === SEVERITIES[outcome]);
  return Object.keys(SEVERITIES).find(isFound) ?? "approved";
}

/** Returns the findings that decided the outcome. */
function selectCauses({ outcome, verdict }) {
  return verdict?.findings.filter(({ severity }) => severity === (SEVERITIES[outcome] ?? "deny")) ?? [];
}

export function formatResult(result) {
  const { outcome, repository, commit, error } = result;
  const [first, ...others] = selectCauses(result);
  const reason = toOneLine(error ?? `[${first.rule}] ${first.message}`, 200);
  const more = others.length > 0 ? ` (and ${others.length} more)` : "";
  return `${outcome.padEnd(8)}  ${repository} ${commit.slice(0, 10)}  ${reason}${more}`;
}

/** Counts the commits that each rule decided. A commit counts once for each of its rules. */
function formatRules(results) {
  const rules = results.flatMap((result) => [...new Set(selectCauses(result).map(({ rule }) => rule))]);
  return [...new Set(rules)].sort().map((rule) => `  by ${rule}: ${rules.filter((one) => one === rule).length}`);
}

export function formatSummary(results) {
  const outcomes = Object.entries(LABELS).flatMap(([outcome, label]) => {
    const own = results.filter((result) => result.outcome === outcome);
    return [`${label}: ${share(own.length, results.length)}`, ...formatRules(own)];
  });
  const verdicts = results.flatMap(({ verdict }) => verdict ?? []);
  const unnamed = verdicts.filter(({ notes = [] }) => notes.some((note) => note.includes("did not name its tests")));
  const runs = verdicts.flatMap(({ evidence }) => evidence).filter(({ reused }) => !reused);
  return [
    ...outcomes,
    `Gates that did not name their tests: ${share(unnamed.length, verdicts.length)}`,
    `Gate runs for each commit, mean: ${(runs.length / (verdicts.length || 1)).toFixed(1)}`,
  ].join("\n");
}
