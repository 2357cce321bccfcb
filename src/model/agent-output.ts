// Defines agents' output in the one form that every harness translates to. Agents often write `null` for a missing
// value, so it counts as absent.
import * as z from "zod";
import { LIMITS } from "../base/limits.js";
import { clip } from "../base/text/clip.js";
import { shortenOutput } from "../base/text/excerpt.js";
import { suggestionSchema } from "./suggestion.js";

export const actionSchema = z.object({
  /** `Read`, `Write`, `Edit`, `Delete`, `Bash`, or another name. */
  tool: z.string().min(1).max(200),
  /** Relative to the checkout when it lies inside. */
  file_path: z.string().max(4096).optional(),
  /** For `Bash`, the command. */
  parameters: z
    .preprocess((value) => (typeof value === "object" ? JSON.stringify(value) : value), z.string())
    .default(""),
  reasoning: z.string().optional(),
  /** A proposed action's position in its proposal. */
  sequence: z.number().optional(),
  /**
   * Marks a path outside the checkout that the agent may use: a `scratch` file of its own, or a `readable` one, such as
   * a system header or its own long output. The executor sets this, and not the agent.
   */
  outside: z.enum(["scratch", "readable"]).optional().catch(undefined),
});
export type Action = z.infer<typeof actionSchema>;

export const proposalSchema = z.object({
  step_id: z.coerce.string().optional(),
  proposed_actions: z.array(actionSchema).max(2000),
  amendment: suggestionSchema.optional(),
  /** The path at which the agent saw its checkout, if a command names it. The executor sets this, and not the agent. */
  checkout: z.string().optional().catch(undefined),
});
export type Proposal = z.infer<typeof proposalSchema>;

const texts = z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string())).default([]);

export const reportSchema = z.object({
  step_id: z.coerce.string().optional(),
  status: z.enum(["PASS", "ISSUES", "BLOCKED"]),
  summary: z.string().default(""),
  files_modified: texts,
  files_created: texts,
  validation: z.object({ command: z.string().default(""), output: z.string().default("") }).optional(),
  concerns: texts,
  /** What passes the tests without doing the objective. */
  shortcuts: texts.unwrap().optional(),
  amendment: suggestionSchema.optional(),
});
export type Report = z.infer<typeof reportSchema>;

export const usageSchema = z.object({
  input_tokens: z.number().nonnegative().default(0),
  output_tokens: z.number().nonnegative().default(0),
  /** Absent when the agent does not report it. */
  cost_usd: z.number().nonnegative().optional(),
});
export type Usage = z.infer<typeof usageSchema>;

/** Parses a line of an agent's JSON without its nulls; undefined if it is not a JSON object. */
export function parseAgentJson(line: string): Record<string, unknown> | undefined {
  // A failed parse is slow, and an agent may print millions of lines.
  if (!line.trimStart().startsWith("{") || !line.trimEnd().endsWith("}")) return undefined;
  try {
    return JSON.parse(line, (_key, value: unknown) => value ?? undefined) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

const WORDS_FOR_NONE = new Set([
  "",
  "none",
  "no",
  "n a",
  "nothing",
  "none taken",
  "no shortcuts",
  "no shortcuts taken",
]);

/** Whether a model wrote this text in place of an empty list, as in `**n/a**` or `None. All is done in full.` */
export function meansNone(text: string): boolean {
  if (/\b(but|except|although|apart|other than|besides)\b/i.test(text)) return false;
  const [opening = ""] = text.split(/(?<=\p{L})[*_`]*(?:[.;,]| [-–—(])/u, 1);
  const words = opening.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return WORDS_FOR_NONE.has(words.join(" "));
}

export function hasEvidence(report: Report): boolean {
  return (report.validation?.output.trim() ?? "") !== "";
}

/** Shortens an action so that it fits in an event. */
export function limitAction(action: Action): Action {
  const short = { ...action, parameters: clip(action.parameters, LIMITS.parameterChars) };
  return action.reasoning === undefined ? short : { ...short, reasoning: clip(action.reasoning, LIMITS.excerptChars) };
}

/** Shortens a report so that it fits in an event. */
export function limitReport(report: Report): Report {
  const excerpt = (text: string): string => clip(text, LIMITS.excerptChars);
  const { validation } = report;
  const output = shortenOutput(validation?.output ?? "", LIMITS.excerptChars);
  const shortcuts = (report.shortcuts ?? []).filter((text) => !meansNone(text));
  return {
    status: report.status,
    summary: excerpt(report.summary),
    files_modified: report.files_modified.slice(0, 2000).map(excerpt),
    files_created: report.files_created.slice(0, 2000).map(excerpt),
    concerns: report.concerns.slice(0, 50).map(excerpt),
    ...(shortcuts.length > 0 && { shortcuts: shortcuts.slice(0, 50).map(excerpt) }),
    ...(validation && { validation: { command: excerpt(validation.command), output } }),
  };
}
