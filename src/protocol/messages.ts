// Everything that crosses the bus. The orchestrator carries every message between executors and auditors.
import * as z from "zod";
import { inspectionSchema, objectId, phaseSchema } from "../events/schema.js";
import { actionSchema, proposalSchema, reportSchema, usageSchema } from "../model/agent-output.js";
import { evidenceSchema, findingSchema } from "../model/findings.js";
import { reviewSchema, subjectSchema } from "../model/review.js";
import { rulebookSchema, settingsSchema } from "../model/settings.js";
import { skillSchema, taskSchema } from "../model/task.js";
import { transcriptEntrySchema } from "../model/transcript.js";

export type Role = "executor" | "auditor";

export const SUBJECTS = {
  /** The subject for job offers, each of which reaches one worker of the role. */
  work: (role: Role): string => `work.${role}`,
  /** The subject for calls to judge, each of which reaches one auditor. */
  judge: "judge",
  /** Tells one worker to give a job up. */
  stop: (worker: string): string => `stop.${worker}`,
  /** What workers tell a run's orchestrator. Each role has its own, so an executor cannot give a verdict. */
  run: (run: string, role: Role): string => `run.${role}.${run}`,
};

const texts = z.array(z.string());
const actions = z.array(actionSchema);
const findings = z.array(findingSchema);
/** A plan as an agent drafted it. The plan checker judges its fields. */
export const draftedSchema = z.record(z.string(), z.unknown());

const jobBase = z.object({
  run: z.string(),
  id: z.number(),
  /** Distinct among the run's jobs in flight; processes get it as COUNTERSIGN_SLOT. */
  slot: z.number(),
  settings: settingsSchema,
  setup: z.string().optional(),
  /** The tests that may stay red. */
  known_failures: texts.optional(),
  /** The blobs that list the artifacts for the job's checkout. If two list the same file, the later one wins. */
  artifacts: texts.optional(),
});
export type JobBase = z.infer<typeof jobBase>;

/** One phase of an attempt. */
export const phaseJobSchema = jobBase.extend({
  kind: z.literal("phase"),
  phase: phaseSchema,
  task: taskSchema,
  attempt: z.number(),
  round: z.number(),
  base: objectId,
  /** The attempt's work so far. */
  work: objectId.nullable(),
  /** Jobs of this attempt that ended without a result, oldest first. What they left is newer than `work`. */
  unfinished: z.array(z.number()),
  account: z.string(),
  decisions: texts,
  assumptions: texts,
  upstream: z.array(z.object({ id: z.string(), title: z.string(), provides: texts })),
  approved: actions,
  feedback: findings,
  /** What people have told this task. */
  notes: texts.optional(),
  skills: z.array(skillSchema),
  /** What a review is of. The result is `work`. */
  subject: subjectSchema.optional(),
  proposal: proposalSchema.optional(),
  /** Set when the agent drafts a plan for the task's objective, in place of a proposal. `last` is its last draft. */
  draft: z.object({ issue: z.string().optional(), last: draftedSchema.optional() }).optional(),
  /** What the reviewer is to answer, each as an item of the same name. */
  questions: texts.optional(),
  /** The last failed attempt's work. */
  previous: z.object({ base: objectId, commit: objectId }).optional(),
  /** The proposal that `feedback` refuses. */
  refused: actions.optional(),
  /** The last attempt's report, if it said ISSUES or BLOCKED. */
  last_report: reportSchema.optional(),
  /** The job whose conversation this one may continue. */
  follows: z.number().optional(),
});
export type PhaseJob = z.infer<typeof phaseJobSchema>;

const proposalJobSchema = jobBase.extend({
  kind: z.literal("proposal"),
  task: taskSchema,
  base: objectId,
  proposal: proposalSchema,
});

/** Apply `ahead` and then `work` to `head`, judge the change, and gate it. */
const gateJobSchema = jobBase.extend({
  kind: z.literal("gate"),
  task: taskSchema,
  head: objectId,
  ahead: z.array(objectId),
  work: objectId.nullable(),
  report: reportSchema,
  approved: actions,
  /** Paths of the calls that were allowed; absent when nobody audited the calls. */
  touched: texts.optional(),
  /** What the commits of an audited branch say of themselves. */
  commit_messages: z.string().optional(),
  /** Objections that a person has waived. */
  waived: findings.optional(),
  /** `work` and `ahead` may come from another history, so each is applied as its difference from its own parent. */
  transplanted: z.boolean().optional(),
  /** The commit that the attempt started from. It is absent for a change that is not part of a run. */
  base: objectId.optional(),
  /** The gate has failed once, and others have landed since `base`. If it fails again, the work is also gated alone. */
  mayHaveClashed: z.boolean().optional(),
  /** What the challenger wrote, as a commit on `base`. */
  challenge: objectId.optional(),
});
export type GateJob = z.infer<typeof gateJobSchema>;

const validationJobSchema = jobBase.extend({
  kind: z.literal("validation"),
  head: objectId,
  commands: texts,
  /** Hidden gates, whose text and output no finding may hold. */
  hidden: texts.optional(),
  /** The commands are the plan's kill criteria. */
  criteria: z.boolean().optional(),
  timeout: z.string(),
});
export type ValidationJob = z.infer<typeof validationJobSchema>;

export const auditJobSchema = z.discriminatedUnion("kind", [proposalJobSchema, gateJobSchema, validationJobSchema]);
export type AuditJob = z.infer<typeof auditJobSchema>;
export type Job = PhaseJob | AuditJob;

export const offerReplySchema = z.object({ accepted: z.boolean(), worker: z.string() });
export const stopSchema = z.object({ run: z.string(), job: z.number() });

/** The worker could not do the job, for a reason that does not count as a failed attempt. The run halts. */
const troubleSchema = z.object({ kind: z.literal("trouble"), message: z.string() });
export type Trouble = z.infer<typeof troubleSchema>;
const stoppedSchema = z.object({ kind: z.literal("stopped") });

const outcomeSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("proposal"), proposal: proposalSchema }),
  z.object({ kind: z.literal("report"), report: reportSchema }),
  z.object({ kind: z.literal("failed"), findings }),
  /** With `outage`, the cause is no limit: the model could not be reached, and this is what the program said of it. */
  z.object({ kind: z.literal("rate_limit"), retry_after_ms: z.number().optional(), outage: z.string().optional() }),
  reviewSchema.extend({ kind: z.literal("review") }),
  z.object({ kind: z.literal("answer"), text: z.string() }),
  z.object({ kind: z.literal("plan"), plan: draftedSchema }),
  stoppedSchema,
  troubleSchema,
]);
/** How a phase ended. */
export type Outcome = z.infer<typeof outcomeSchema>;

const phaseResultSchema = z.object({
  kind: z.literal("phase"),
  outcome: outcomeSchema,
  account: z.string(),
  model: z.string().optional(),
  transcript: z.string().optional(),
  work: objectId.nullable().optional(),
  artifacts: z.string().optional(),
});
export type PhaseResult = z.infer<typeof phaseResultSchema>;

const auditResultSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("proposal"), findings }),
  z.object({ kind: z.literal("gate"), inspection: inspectionSchema }),
  z.object({ kind: z.literal("validation"), findings, evidence: z.array(evidenceSchema) }),
  stoppedSchema,
  troubleSchema,
]);
export type AuditResult = z.infer<typeof auditResultSchema>;

const callSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("action"), action: actionSchema, checkout: z.string() }),
  /** `answer` is that of the `read` tier's model. */
  z.object({ kind: z.literal("question"), text: z.string(), answer: z.string().optional() }),
  z.object({
    kind: z.literal("usage"),
    usage: usageSchema,
    model: z.string().optional(),
    answering: z.boolean().optional(),
  }),
]);
/** What an agent at work needs from the orchestrator. A job's calls are numbered from 1 and made one at a time. */
export type Call = z.infer<typeof callSchema>;

const from = z.object({
  job: z.number(),
  worker: z.string(),
  /** Counts the jobs that the worker has taken, since a late offer can make it take one a second time. */
  take: z.number().default(0),
  /** No orchestrator has yet confirmed the job as this worker's. */
  claim: z.boolean().optional(),
});
const heartbeat = from.extend({ type: z.literal("heartbeat") });
const call = from.extend({ type: z.literal("call"), number: z.number(), call: callSchema });
const transcript = from.extend({ type: z.literal("transcript"), entries: z.array(transcriptEntrySchema) });
const result = from.extend({ type: z.literal("result"), ms: z.number() });

export const workerMessageSchemas = {
  executor: z.discriminatedUnion("type", [
    heartbeat,
    call,
    transcript,
    result.extend({ result: z.discriminatedUnion("kind", [phaseResultSchema, stoppedSchema, troubleSchema]) }),
  ]),
  auditor: z.discriminatedUnion("type", [heartbeat, result.extend({ result: auditResultSchema })]),
};
export type WorkerMessage = z.infer<(typeof workerMessageSchemas)[Role]>;
export type WorkerResult = PhaseResult | AuditResult;

export const answerSchema = z.object({
  allow: z.boolean(),
  text: z.string(),
  stop: z.boolean(),
  /** True when `text` passes on a person's words, so the agent must be shown it. */
  told: z.boolean().optional(),
});
/** The answer to a call: whether it may go ahead, the reason or the answer's text, and whether the phase must end. */
export type Answer = z.infer<typeof answerSchema>;

/** `wanted` is false when the job is no longer this worker's to do. */
export const receiptSchema = z.object({ wanted: z.boolean(), answer: answerSchema.optional() });
export type Receipt = z.infer<typeof receiptSchema>;

export const judgeRequestSchema = z.object({
  run: z.string(),
  rulebook: rulebookSchema,
  task: taskSchema,
  phase: phaseSchema.exclude(["review", "challenge"]),
  approved: actions,
  action: actionSchema,
  checkout: z.string(),
});
export type JudgeRequest = z.infer<typeof judgeRequestSchema>;
export const judgeReplySchema = z.object({ findings });
