// The log's events. A log written by any release must read here, so types and optional fields may be added, no more.
import * as z from "zod";
import { actionSchema, reportSchema, usageSchema } from "../model/agent-output.js";
import { evidenceSchema, findingSchema, verdictSchema } from "../model/findings.js";
import { flagsSchema } from "../model/flags.js";
import { reviewItemSchema, subjectSchema } from "../model/review.js";
import { limitsSchema, settingsSchema } from "../model/settings.js";
import { storedPlanSchema, taskSchema } from "../model/task.js";
import { testEditSchema } from "../model/test-edits.js";
import { job, jobInfo, keep, objectId, sourceSchema } from "./parts.js";
import { peopleEvents, waitSchema } from "./people.js";

const findings = z.array(findingSchema);
const texts = z.array(z.string());
export { objectId };
export const phaseSchema = z.enum(["propose", "execute", "evidence", "review", "challenge"]);
export type Phase = z.infer<typeof phaseSchema>;

/**
 * The fields that say what usage is attributed to. A model is `served` if the agent's program named it, and otherwise
 * `requested`.
 */
const booked = {
  agent: z.string().optional(),
  model: z.string().optional(),
  model_source: z.enum(["served", "requested"]).optional(),
};

const authorSchema = z.object({ name: z.string(), email: z.string() });
export type Author = z.infer<typeof authorSchema>;

/** What the auditor found when it applied a change and gated it. `tree` is absent when the change did not apply. */
export const inspectionSchema = z.object({
  parent_tree: objectId,
  tree: objectId.optional(),
  paths: texts,
  /** The diff, as a blob. */
  patch: z.string().optional(),
  findings,
  evidence: z.array(evidenceSchema),
  /** True when the objection is a failed command, which may be flaky. */
  rerun: z.boolean(),
  notes: texts.optional(),
  test_edits: z.array(testEditSchema).optional(),
  /** The diff that adds the challenger's tests, as a blob. */
  challenge_patch: z.string().optional(),
});
export type Inspection = z.infer<typeof inspectionSchema>;

/** The messages that people have sent to the task since its agent last got any. They are passed on with this answer. */
const told = texts.optional();

const runEvents = {
  "run.started": z.object({
    source: sourceSchema,
    plan: storedPlanSchema,
    settings: settingsSchema,
    flags: flagsSchema,
    /** The plan was read with its no-break spaces. Release 0.1.0 replaced them all. */
    keeps_spaces: z.boolean().optional(),
    /** The user's checkout. In a sandbox, agents and gates print this path for their own. */
    root: z.string().optional(),
    /** The full name of the branch that `base` was taken from, if it was. */
    branch: z.string().optional(),
    base: objectId,
    tree: objectId,
    author: authorSchema,
    /** The run records the turns of an agent that a person drives. It has no branch, and its tasks come one by one. */
    conversation: z.object({ agent: z.string(), session: z.string() }).optional(),
  }),
  /** The agent of a conversation has stopped. `task` is its turn, and the rest is what the turn is judged against. */
  "conversation.stopped": z.object({
    task: taskSchema,
    base: objectId,
    tree: objectId,
    settings: settingsSchema,
    setup: z.string().optional(),
    known_failures: texts.optional(),
  }),
  /** `unsandboxed` says why `sandbox: auto` gave none this time. */
  "run.resumed": z.object({ unsandboxed: z.string().optional() }),
  "run.halted": z.object({ reason: z.string() }),
  /** `for_tasks` says that the run waits only because some of its tasks wait for a person. */
  "run.waiting": z.object({ reason: z.string(), for_tasks: z.boolean().optional() }),
  "run.finished": z.object({ status: z.enum(["done", "gaps", "cancelled"]) }),
  "config.reloaded": z.object({ settings: settingsSchema, plan: storedPlanSchema }),
  "limits.changed": limitsSchema,
  /** The run has a budget in dollars, and has met its first usage of unknown cost. */
  "budget.blind": z.object({ agent: z.string() }),
  /** Every task under way waits for an account. `since` is when the run last made progress. */
  "run.resting": z.object({ reason: z.string(), since: z.number(), until: z.number() }),
  /** With `outage`, the account met no limit: its model could not be reached, and this is what the program said. */
  "account.resting": z.object({
    agent: z.string(),
    account: z.string(),
    until: z.number(),
    outage: z.string().optional(),
  }),
  "account.rested": z.object({ agent: z.string(), account: z.string() }),
  "validation.started": z.object({ commands: texts, head: objectId }),
  "validation.finished": z.object({
    ...jobInfo,
    status: z.enum(["passed", "failed"]),
    findings,
    evidence: z.array(evidenceSchema),
  }),
  "repair.added": z.object({ task: taskSchema }),
};

const taskEvents = {
  "task.dispatched": z.object({
    /** Work that was supplied goes straight to the reviewer or the gate. */
    next: z.enum(["propose", "execute", "review", "validate"]),
    base: objectId,
    slot: z.number(),
    agent: z.string().optional(),
    /** The task has clashed before, so no other task lands during this attempt. */
    turn: z.literal(true).optional(),
    /** Nothing runs until a person has passed its human gate. */
    held: z.literal(true).optional(),
  }),
  "phase.finished": z.object({
    ...jobInfo,
    phase: phaseSchema,
    account: z.string().optional(),
    ...booked,
    transcript: z.string().optional(),
    /** The attempt's work so far, as a commit on its base; null when it has changed nothing. */
    work: objectId.nullable().optional(),
    /** The blob that lists its artifacts. */
    artifacts: z.string().optional(),
  }),
  "proposal.submitted": z.object({
    round: z.number(),
    proposed_actions: z.array(actionSchema),
    next: z.literal("review").optional(),
  }),
  "review.submitted": z.object({
    subject: subjectSchema,
    items: z.array(reviewItemSchema),
    findings,
    next: z.enum(["audit", "challenge", "validate", "again"]),
  }),
  /** The task leaves the landing queue, so that the reviewer can answer the auditor's questions. */
  "review.requested": z.object({ questions: texts }),
  /** `commit` holds what the challenger wrote, on the attempt's base. Without it, a warning says why there is none. */
  "challenge.submitted": z.object({ commit: objectId.optional(), findings }),
  "proposal.audited": verdictSchema.extend({ ...jobInfo, next: z.enum(["execute", "revise", "refuse"]) }),
  "action.audited": verdictSchema.extend({ job, call: z.number(), action: actionSchema, told }),
  "question.answered": z.object({ job, call: z.number(), question: z.string(), answer: z.string(), told }),
  "usage.recorded": usageSchema.extend({
    job,
    call: z.number(),
    phase: z.enum([...phaseSchema.options, "answer"]).optional(),
    ...booked,
  }),
  "report.submitted": reportSchema
    .omit({ amendment: true })
    .extend({ next: z.enum(["validate", "review", "challenge", "evidence", "refuse"]), findings }),
  "gate.ordered": z.object({ next: z.enum(["stacked", "alone"]), ahead: texts }),
  "gate.finished": inspectionSchema.extend(jobInfo),
  "report.validated": verdictSchema.extend({
    evidence: z.array(evidenceSchema),
    patch: z.string().optional(),
    /** Determines the commit, which gets this event's time. Absent when the change is refused or empty. */
    landing: z.object({ tree: objectId, parent: objectId, author: authorSchema, message: z.string() }).optional(),
  }),
  "task.landed": z.object({ commit: objectId, tree: objectId, paths: texts }),
  /** The task is done, and has no commit. */
  "task.completed": z.object({}),
  "attempt.failed": z.object({
    next: z.enum(["retry", "failed", "blocked"]),
    /** The findings that no earlier event holds. */
    findings,
    /** True for a clash with what landed in the meantime, which does not use up an attempt. */
    free: z.boolean(),
    keep,
  }),
  "task.waiting": z.object({ on: waitSchema, findings, keep }),
  "task.skipped": z.object({ because: z.string() }),
  "work.kept": z.object({ job, ref: z.string(), commit: objectId.nullable() }),
  /**
   * A job ended with no result and is ordered again. Without `task`, the job was the final validation or the check of
   * the kill criteria.
   */
  "job.stopped": z.object({
    job,
    reason: z.enum(["interrupted", "lost", "rate_limit"]),
    /** The reason is `rate_limit`, but the model could not be reached at all. */
    outage: z.literal(true).optional(),
    /** The job was a gate that the orchestrator stopped, because of a change ahead of it in the landing queue. */
    postponed: z.literal(true).optional(),
  }),
};

export const eventData = { ...runEvents, ...taskEvents, ...peopleEvents };
export type EventType = keyof typeof eventData;
export type DataOf<T extends EventType> = z.infer<(typeof eventData)[T]>;

/** An event that has not been appended to the log yet. */
export type Draft<T extends EventType = EventType> = {
  [K in T]: { type: K; task?: string; attempt?: number; data: DataOf<K> };
}[T];

export const envelopeSchema = z.object({
  v: z.number(),
  seq: z.number(),
  at: z.string(),
  run: z.string(),
  type: z.string(),
  task: z.string().optional(),
  attempt: z.number().optional(),
  /**
   * More events of the same decision follow. If a log ends on such an event, its last batch was only partly written.
   */
  more: z.literal(true).optional(),
  prev: z.string().nullable(),
  hash: z.string(),
});

export type Event<T extends EventType = EventType> = Draft<T> & Omit<z.infer<typeof envelopeSchema>, "type">;
