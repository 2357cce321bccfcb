import type { AuditStepResult } from "../../../machines/auditor.js";
import { listSome } from "../../../src/base/text/clip.js";
import { parseDurationOrZero } from "../../../src/base/text/duration.js";
import type { Evidence } from "../../../src/model/findings.js";
import { listMutants } from "../../../src/mutants/mutants.js";
import { tryMutants } from "../../../src/mutants/trials.js";
import { isSandboxed } from "../../sandbox/availability.js";
import { readSources, runAlteredGate, toGateOutcome } from "../altered-gate.js";
import { type AuditContext, getAuditJob, getProduct } from "../context.js";

const DEFAULT_BUDGET = "1m";

/** Breaks the changed lines one at a time, to find those that no test holds. */
export async function runMutants(audit: AuditContext): Promise<AuditStepResult> {
  const { settings } = getAuditJob(audit, "gate");
  const budgetMs = parseDurationOrZero(settings.mutation_budget ?? DEFAULT_BUDGET) ?? 0;
  if (budgetMs === 0) return {};
  const { sources, unread } = await readSources(audit);
  const notes = unread.length > 0 ? [`These files do not parse, so they got no mutants: ${listSome(unread)}.`] : [];
  const mutants = listMutants(sources);
  if (mutants.length === 0) return { notes };
  // A mutant may do anything, such as delete a folder that a condition was there to spare.
  if (settings.mutation_budget === undefined && !isSandboxed(settings))
    return {
      notes: [...notes, "No mutant was tried, because there is no sandbox. Set mutation_budget to allow them."],
    };

  const gate = getProduct(audit, "gate");
  const evidence: Evidence[] = [];
  const started = performance.now();
  const tried = await tryMutants(mutants, {
    budgetMs,
    gate: toGateOutcome(gate),
    gateMs: gate.ending.ms,
    readSpentMs: () => performance.now() - started,
    // A mutant's failure refuses nothing, so any earlier result will do.
    run: (path, text, timeoutMs) =>
      runAlteredGate(audit, new Map([[path, text]]), { kind: "mutant", timeoutMs, mayReuse: () => true }, evidence),
  });
  const level = settings.rulebook.rules.untested;
  const severity = level === "deny" || level === "escalate" ? level : "warn";
  const findings = tried.findings.map((finding) => ({ ...finding, severity }) as const);
  return { findings, evidence, notes: [...notes, ...tried.notes] };
}
