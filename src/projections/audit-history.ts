// The verdicts of `audit --each`, and what it prints for people.
import { formatCount, shortenHash } from "../base/text/clip.js";
import { indentText, toOneLine } from "../base/text/escape.js";
import { formatColumns } from "../base/text/table.js";
import { type Severity, type Verdict, denies, selectObjections } from "../model/findings.js";

export interface CommitAudit extends Omit<Verdict, "evaluation_type"> {
  commit: string;
  /** The first line of its message. */
  subject: string;
  paths: string[];
}

/** How many commits have a finding of one rule. A commit counts under its gravest finding of that rule. */
export type RuleCount = { rule: string } & Record<Severity, number>;

export interface HistoryAudit {
  base: string;
  head: string;
  /** Oldest first. */
  commits: CommitAudit[];
  rules: RuleCount[];
  notes?: string[];
}

const GRAVEST_FIRST = ["deny", "escalate", "warn"] as const;
const OUTCOMES = ["approved", "refused", "to ask about", "not judged"] as const;
const MOST_OBJECTIONS_SHOWN = 5;

export function summariseRules(commits: readonly CommitAudit[]): RuleCount[] {
  const counts = new Map<string, RuleCount>();
  for (const { findings } of commits) {
    for (const rule of new Set(findings.map((finding) => finding.rule))) {
      const count = counts.get(rule) ?? { rule, deny: 0, escalate: 0, warn: 0 };
      const has = (severity: Severity): boolean =>
        findings.some((one) => one.rule === rule && one.severity === severity);
      count[GRAVEST_FIRST.find(has) ?? "warn"]++;
      counts.set(rule, count);
    }
  }
  return [...counts.values()].sort((a, b) => b.deny - a.deny || b.escalate - a.escalate || b.warn - a.warn);
}

function nameOutcome({ status, findings }: CommitAudit): (typeof OUTCOMES)[number] {
  if (status === "deviation") return denies(findings) ? "refused" : "to ask about";
  return status === "approved" ? status : "not judged";
}

export function formatCommitLine(audit: CommitAudit): string {
  const rules = [...new Set(selectObjections(audit.findings).map(({ rule }) => rule))];
  const reason = rules.length > 0 ? ` (${toOneLine(rules.join(", "))})` : "";
  return `${shortenHash(audit.commit)} ${nameOutcome(audit)}${reason}: ${toOneLine(audit.subject, 72)}`;
}

function formatObjections(audit: CommitAudit): string {
  const against = selectObjections(audit.findings).map(({ rule, message }) => toOneLine(`[${rule}] ${message}`));
  const more = against.splice(MOST_OBJECTIONS_SHOWN).length;
  const lines = against.length > 0 ? [...against, ...(more > 0 ? [`… and ${more} more.`] : [])] : (audit.notes ?? []);
  return `${formatCommitLine(audit)}\n${indentText(lines.join("\n"), 2)}`;
}

export function formatHistoryAudit({ commits, rules }: HistoryAudit): string {
  if (commits.length === 0)
    return "Nothing to audit: the base has every commit already. To judge the last 20, pass --base HEAD~20.";
  const failed = commits.filter(({ status }) => status !== "approved");
  const rows = rules.map((count) => [count.rule, ...GRAVEST_FIRST.map((severity) => String(count[severity]))]);
  const table = formatColumns([["rule", "refused", "asked", "warned"], ...rows]);
  const totals = OUTCOMES.flatMap((outcome) => {
    const { length } = commits.filter((one) => nameOutcome(one) === outcome);
    return length > 0 ? `${length} ${outcome}` : [];
  });
  const hint =
    failed.length > 0 ? "For one commit's evidence, pass --base COMMIT~ --head COMMIT in place of --each." : "";
  return [
    ...failed.map(formatObjections),
    ...(rows.length > 0 ? [`Commits by rule:\n${indentText(table, 2)}`] : []),
    `${formatCount(commits.length, "commit")}: ${totals.join(", ")}.\n${hint}`,
  ].join("\n\n");
}
