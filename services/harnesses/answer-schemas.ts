// The JSON Schemas that a model's answer must fit. Every field is required, as strict structured output demands.
import * as z from "zod";
import type { AnswerKind } from "./harness.js";

const proposal = z.strictObject({
  proposed_actions: z.array(
    z.strictObject({
      sequence: z.number(),
      tool: z.enum(["Read", "Write", "Edit", "Delete", "Bash"]),
      file_path: z.string().describe("Relative to the checkout's root. Empty for Bash."),
      parameters: z.string().describe("For Bash, the exact command. Otherwise a few words on the change."),
      reasoning: z.string().describe("Whether the file exists or is new, what the step does, and how it is checked."),
    }),
  ),
});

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

const answer = z.strictObject({ text: z.string() });

export function buildAnswerSchema(kind: AnswerKind): string {
  return JSON.stringify({ ...z.toJSONSchema({ proposal, report, review, answer }[kind]), $schema: undefined });
}
