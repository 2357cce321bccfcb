// Defines a plan as a run stores it, with every default applied. Logs hold this shape, so fields may only be added.
import * as z from "zod";
import { requireDefined } from "../base/errors.js";
import { parseDuration } from "../base/text/duration.js";

const texts = z.array(z.string());

export const modelsSchema = z.object({ plan: z.string(), exec: z.string(), read: z.string() }).partial();
export type Models = z.infer<typeof modelsSchema>;

const ladderStepSchema = z.object({ agent: z.string(), model: modelsSchema }).partial();
export type LadderStep = z.infer<typeof ladderStepSchema>;

/** `path` is relative to the repository's root, and absent for a skill from outside it. */
export const skillSchema = z.object({ name: z.string(), path: z.string().optional(), text: z.string() });
export type Skill = z.infer<typeof skillSchema>;

export const taskSchema = z.object({
  id: z.string(),
  title: z.string(),
  objective: z.string().optional(),
  needs: texts,
  files: texts.optional(),
  acceptance: texts,
  gate: z.string(),
  hidden_gate: z.string().optional(),
  diagnostics: z.string().optional(),
  changes_tests: z.boolean().optional(),
  test_first: z.boolean().optional(),
  run: z.string().optional(),
  agent: z.string().optional(),
  model: modelsSchema.optional(),
  /** Who takes the second attempt, the third, and so on. */
  ladder: z.array(ladderStepSchema).optional(),
  skills: texts.optional(),
  tools: texts.optional(),
  commands: texts.optional(),
  mode: z.enum(["amend", "strict", "direct"]),
  attempts: z.number(),
  timeout: z.string(),
  commit: z.string().optional(),
  allow_empty: z.boolean().optional(),
  provides: texts.optional(),
  inputs: texts.optional(),
  dropped: z.string().optional(),
  artifacts: texts.optional(),
  human_gate: z.boolean().optional(),
  cost: z.string().optional(),
  stop_when: texts.optional(),
  /**
   * Why the task is not run and does not count: the source marks it done, it was dropped, it is outside `--only`, or an
   * amendment removed it.
   */
  omitted: z.enum(["done", "dropped", "only", "removed"]).optional(),
  /** It stands for a change that `audit` judges, so findings name that command's flags in place of a task's fields. */
  from_audit: z.boolean().optional(),
  /** The source's work items that it covers. */
  items: z.array(z.object({ id: z.string(), title: z.string(), done: z.boolean() })),
});
export type Task = z.infer<typeof taskSchema>;

export const storedPlanSchema = z.object({
  name: z.string(),
  /** The address of the issue that the plan resolves. */
  issue: z.string().optional(),
  decisions: texts,
  /** The assumptions that the plan's author wrote. */
  assumptions: texts,
  /** The assumptions that countersign made. */
  assumed: texts,
  setup: z.string().optional(),
  validation: texts.optional(),
  kill_criteria: texts.optional(),
  /** The tests that may stay red: those of the config, and the plan's own. */
  known_failures: texts.optional(),
  /** The fields of the `repair` task; absent when the run has no default agent. */
  repair: taskSchema.pick({ agent: true, model: true, mode: true, attempts: true, timeout: true }).optional(),
  /** Every skill that some task names. */
  skills: z.array(skillSchema).optional(),
  tasks: z.array(taskSchema),
});
export type Plan = z.infer<typeof storedPlanSchema>;

/** The task as an agent, or a policy whose words reach an agent, may see it. */
export function withoutHiddenGate(task: Task): Task {
  return task.hidden_gate === undefined ? task : { ...task, hidden_gate: undefined };
}

export function getTimeoutMs({ timeout }: Pick<Task, "timeout">): number {
  return requireDefined(parseDuration(timeout), `the length of the timeout ${timeout}`);
}

/** The tier whose model does each phase. */
export const TIERS = {
  propose: "plan",
  review: "plan",
  draft: "plan",
  execute: "exec",
  evidence: "exec",
  challenge: "exec",
  answer: "read",
} as const;

export const DEFAULT_TIMEOUT = "30m";
