// The JSON Schemas that a model's answer must fit. Every field is required, as strict structured output demands.
import * as z from "zod";
import type { Facts } from "../../src/briefs/facts.js";
import { isRecord } from "../../src/documents/document.js";
import type { Outcome } from "../../src/protocol/messages.js";
import { type AnswerKind, checkAnswer, getAnswerKind, isAttemptPhase } from "./harness.js";

const actions = z.array(
  z.strictObject({
    sequence: z.number(),
    tool: z.enum(["Read", "Write", "Edit", "Delete", "Bash"]),
    file_path: z.string().describe("Empty for Bash."),
    parameters: z.string().describe("For Bash, the exact command. Otherwise a few words on the change."),
    reasoning: z.string(),
  }),
);

const texts = z.array(z.string());

const report = z.strictObject({
  status: z.enum(["PASS", "ISSUES", "BLOCKED"]),
  summary: z.string(),
  files_modified: texts,
  files_created: texts,
  validation: z.strictObject({ command: z.string(), output: z.string().describe("The gate's real output.") }),
  concerns: texts,
  shortcuts: texts.describe("Whatever passes the tests without doing the objective. Empty if there is nothing."),
  amendment: z
    .strictObject({ reason: z.string(), files: texts, acceptance: texts, inputs: texts, provides: texts })
    .nullable()
    .describe("Null, unless the plan has a gap: then what must be added to this task."),
});

const review = z.strictObject({
  items: z.array(
    z.strictObject({
      item: z.string(),
      verdict: z.enum(["pass", "fail", "unclear"]),
      evidence: z.string(),
      fix: z.string().describe("Empty unless the verdict is fail."),
    }),
  ),
});

const draftedTask = z.strictObject({
  id: z.string(),
  title: z.string(),
  objective: z.string(),
  needs: texts,
  files: texts,
  acceptance: texts,
  provides: texts,
  changes_tests: z.boolean(),
});

const plan = z.strictObject({ plan: z.strictObject({ assumptions: texts, tasks: z.array(draftedTask) }) });

const answer = z.strictObject({ text: z.string() });

/**
 * An attempt that starts with a proposal has one schema for all its phases. A proposing agent can then report BLOCKED,
 * and the start of the prompt, where providers put the schema, stays in their cache.
 */
const proposalOrReport = z.strictObject({ proposed_actions: actions.nullable(), report: report.nullable() });

function proposesFirst({ phase, task }: Facts): boolean {
  return phase === "propose" || (isAttemptPhase(phase) && task.mode !== "direct");
}

export function buildAnswerSchema(facts: Facts): string {
  const schemas = { proposal: proposalOrReport, report, review, answer, plan };
  const schema = schemas[proposesFirst(facts) ? "proposal" : getAnswerKind(facts.phase)];
  return JSON.stringify({ ...z.toJSONSchema(schema), $schema: undefined });
}

/** Names what the phase must hand in, and the field for it where the schema has two. */
export function nameAnswer(facts: Facts): string {
  const kind = getAnswerKind(facts.phase);
  if (!proposesFirst(facts)) return `your ${kind}`;
  return kind === "proposal"
    ? "your `proposed_actions` or else a BLOCKED `report`, with null for the other,"
    : "your `report`, with null for `proposed_actions`,";
}

/** Checks a model's answer. A report may stand alone, or in the field `report`. */
export function checkModelAnswer(kind: AnswerKind, value: unknown): Outcome {
  if ((kind !== "proposal" && kind !== "report") || !isRecord(value)) return checkAnswer(kind, value);
  const reported = isRecord(value.report) ? value.report : value;
  const givesUp = reported.status === "BLOCKED" || reported.status === "ISSUES";
  return kind === "report" || givesUp ? checkAnswer("report", reported) : checkAnswer(kind, value);
}
