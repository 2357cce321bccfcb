import * as z from "zod";
import { LIMITS } from "../base/limits.js";
import { clip } from "../base/text/clip.js";

export const findingSchema = z.object({
  rule: z.string(),
  severity: z.enum(["deny", "escalate", "warn"]),
  /** What happened, followed by `advice`. Agents read all of it. */
  message: z.string(),
  /** The part of `message` that tells the agent what to do instead. People are shown a cure in its place. */
  advice: z.string().optional(),
  /** What a person can do about it, where that differs from its rule's usual cure. */
  cure: z.string().optional(),
  expected: z.string().optional(),
  actual: z.string().optional(),
  /** The `sequence` of the proposed action that it is about. */
  action: z.number().optional(),
  path: z.string().optional(),
  line: z.number().optional(),
  /** The exit code of the command that failed. `actual` then gives that code, and the output from its second line. */
  exit: z.number().optional(),
  /** For `policy-error`, the name of the policy, and whether it gave no answer in time. */
  policy: z.string().optional(),
  timed_out: z.boolean().optional(),
  /** The task's field that would allow the change. */
  allowed_by: z.string().optional(),
  /** For an escalation, a question that a reviewer may answer in a person's place. `pass` allows the change. */
  question: z.string().optional(),
});
export type Finding = z.infer<typeof findingSchema>;
export type Severity = Finding["severity"];

export const verdictSchema = z.object({
  evaluation_type: z.enum(["pre_execution", "post_execution"]),
  status: z.enum(["approved", "deviation", "error"]),
  findings: z.array(findingSchema),
  recommendation: z.enum(["course_correct", "escalate_to_human"]).optional(),
  /** What could not be tried, and how much was. Notes are not findings, and never change the status. */
  notes: z.array(z.string()).optional(),
});
export type Verdict = z.infer<typeof verdictSchema>;

/** The record of one command's run. The output is a blob's hash, and `exit` is null when the command was stopped. */
export const evidenceSchema = z.object({
  kind: z.string(),
  command: z.string(),
  exit: z.number().nullable(),
  output: z.string(),
  tree: z.string(),
  ms: z.number(),
  /** A blob that holds the named results of its tests, as a JSON list of `TestRun`. */
  tests: z.string().optional(),
  /** The command failed, but counts as passed, because only these known failures were red. */
  known_failures: z.array(z.string()).optional(),
  /** The result is that of an earlier run on the same inputs. */
  reused: z.boolean().optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export function countsAsPassed({ exit, known_failures }: Evidence): boolean {
  return exit === 0 || known_failures !== undefined;
}

/** Creates a finding whose message is `fact`, followed by the advice if there is any. */
export function createFinding(rule: string, severity: Severity, fact: string, details: Partial<Finding> = {}): Finding {
  return { rule, severity, message: details.advice ? `${fact} ${details.advice}` : fact, ...details };
}

export function deny(rule: string, fact: string, details?: Partial<Finding>): Finding {
  return createFinding(rule, "deny", fact, details);
}

export function warn(rule: string, fact: string, details?: Partial<Finding>): Finding {
  return createFinding(rule, "warn", fact, details);
}

/** Returns the message without its advice to the agent. */
export function stateFact({ message, advice }: Finding): string {
  return advice ? message.replace(` ${advice}`, "") : message;
}

/** The ways to keep gates from meeting each other, or the user's own server, on one port. */
export const PORT_CURES =
  "If it uses a fixed port, set `gate_network: private` or `gate_concurrency: 1`, or derive the port from COUNTERSIGN_SLOT.";

/** Returns the findings that block approval. */
export function selectObjections(findings: readonly Finding[]): Finding[] {
  return findings.filter((finding) => finding.severity !== "warn");
}

export function denies(findings: readonly Finding[]): boolean {
  return findings.some((finding) => finding.severity === "deny");
}

/** Shortens findings so that they fit in an event. Warnings are dropped first, so the outcome never changes. */
export function limitFindings(findings: readonly Finding[]): Finding[] {
  const rankSeverity = ({ severity }: Finding): number => findingSchema.shape.severity.options.indexOf(severity);
  const most = LIMITS.findingsPerVerdict;
  const kept =
    findings.length > most ? findings.toSorted((a, b) => rankSeverity(a) - rankSeverity(b)).slice(0, most) : findings;
  return kept.map((finding) => {
    const short = { ...finding };
    for (const field of ["message", "advice", "cure", "expected"] as const) {
      if (short[field] !== undefined) short[field] = clip(short[field], LIMITS.excerptChars);
    }
    if (short.actual !== undefined) short.actual = clip(short.actual, 2 * LIMITS.excerptChars);
    return short;
  });
}

/** Shortens notes so that they fit in an event, and drops repeats. Without notes, the result has no field. */
export function limitNotes(notes: readonly string[] = []): Pick<Verdict, "notes"> {
  const kept = [...new Set(notes)].slice(0, LIMITS.notesPerVerdict);
  return kept.length > 0 ? { notes: kept.map((note) => clip(note, LIMITS.excerptChars)) } : {};
}

export function buildVerdict(
  evaluation_type: Verdict["evaluation_type"],
  findings: readonly Finding[],
  notes?: readonly string[],
): Verdict {
  const against = selectObjections(findings);
  const said = { findings: limitFindings(findings), ...limitNotes(notes) };
  if (against.length === 0) return { evaluation_type, status: "approved", ...said };
  return {
    evaluation_type,
    status: against.some((finding) => finding.rule === "policy-error") ? "error" : "deviation",
    ...said,
    recommendation: denies(against) ? "course_correct" : "escalate_to_human",
  };
}
