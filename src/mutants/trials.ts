// Runs the gate on mutants until enough were tried or the budget is spent, and reports those that it lets pass.
import { formatCount } from "../base/text/clip.js";
import { formatDuration } from "../base/text/duration.js";
import { toOneLine } from "../base/text/escape.js";
import { applySourceEdits } from "../languages/syntax.js";
import { type Finding, warn } from "../model/findings.js";
import { type GateOutcome, listTurnedRed } from "../model/named-tests.js";
import type { Mutant } from "./mutants.js";

const ENOUGH_MUTANTS = 7;
/** Mutants that do not build are not counted, so the runs have a bound of their own. */
const MOST_RUNS = 10;

/** A mutant is `unbuilt` if the gate failed before any test did, as when it does not compile. */
type MutantFate = "survived" | "caught" | "hung" | "unbuilt";

export interface MutantRunner {
  budgetMs: number;
  /** The gate's run on the change itself, and how long that took. */
  gate: GateOutcome;
  gateMs: number;
  /** How much of the budget is spent. */
  readSpentMs: () => number;
  run: (path: string, text: string, timeoutMs: number) => Promise<GateOutcome>;
}

export async function tryMutants(
  mutants: readonly Mutant[],
  { budgetMs, gate, gateMs, readSpentMs, run }: MutantRunner,
): Promise<{ findings: Finding[]; notes: string[] }> {
  const findings: Finding[] = [];
  const fates: MutantFate[] = [];
  const hangsAfterMs = 3 * gateMs + 2000;
  let isOutOfTime = false;
  for (const mutant of mutants) {
    const { source, node } = mutant;
    if (fates.length >= MOST_RUNS || fates.filter((fate) => fate !== "unbuilt").length >= ENOUGH_MUTANTS) break;
    if (findings.some(({ path, line }) => path === source.path && line === node.line)) continue;
    const leftMs = budgetMs - readSpentMs();
    isOutOfTime = leftMs < gateMs;
    if (isOutOfTime) break;
    const text = applySourceEdits(source.text, [{ start: node.start, end: node.end, text: mutant.text }]);
    const fate = readFate(gate, await run(source.path, text, Math.min(hangsAfterMs, leftMs)));
    // A run that the budget cut short may not have been hanging.
    isOutOfTime = fate === "hung" && leftMs < hangsAfterMs;
    if (isOutOfTime) break;
    fates.push(fate);
    if (fate === "survived") findings.push(describeSurvivor(mutant));
  }
  const budget = `mutation_budget (${formatDuration(budgetMs)})`;
  if (fates.length > 0)
    return { findings, notes: [summarise(fates) + (isOutOfTime ? ` Then ${budget} was spent.` : "")] };
  const tooSlow = `No mutant was tried, because the gate is too slow for ${budget}: it took ${formatDuration(gateMs)}.`;
  return { findings, notes: isOutOfTime ? [tooSlow] : [] };
}

function readFate(gate: GateOutcome, outcome: GateOutcome): MutantFate {
  if (outcome.timedOut) return "hung";
  if (outcome.green) return "survived";
  return gate.tests && listTurnedRed(gate, outcome).length === 0 ? "unbuilt" : "caught";
}

function summarise(fates: readonly MutantFate[]): string {
  const count = (...wanted: MutantFate[]): number => fates.filter((fate) => wanted.includes(fate)).length;
  const parts = [`${count("caught", "hung")} caught`, `${count("survived")} survived`];
  if (count("unbuilt") > 0) parts.push(`${count("unbuilt")} did not build`);
  return `Tried ${formatCount(fates.length, "mutant")} of the changed lines: ${parts.join(", ")}.`;
}

function describeSurvivor({ source: { path }, node: { line }, description }: Mutant): Finding {
  return warn("untested", `No test holds ${path}:${line}.`, {
    advice: "Add a test that fails if this line is wrong.",
    path,
    line,
    expected: "a gate that fails when the line is broken",
    actual: `The gate still passes when ${toOneLine(description, 300)}.`,
  });
}
