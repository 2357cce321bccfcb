// The events that people's decisions lead to. `by` names the person.
import * as z from "zod";
import { evidenceSchema, findingSchema } from "../model/findings.js";
import { suggestionSchema } from "../model/suggestion.js";
import { storedPlanSchema, taskSchema } from "../model/task.js";
import { creditSchema, jobInfo, keep, objectId, sourceSchema, suppliedSchema } from "./parts.js";

const by = z.string();
const findings = z.array(findingSchema);
const texts = z.array(z.string());

/**
 * What a task can wait for. `launch` is the stop for a person at a `human_gate`, or at any proposal under `involve:
 * high`.
 */
export const waitSchema = z.enum(["proposal", "action", "result", "launch", "amendment"]);
/** The step at which a task continues once a person has approved. */
const nextStep = z.enum(["propose", "execute", "evidence", "validate"]);
export type NextStep = z.infer<typeof nextStep>;

const changeKind = z.enum(["ADDED", "MODIFIED", "REMOVED", "ENRICHED"]);

/** People's commits that the auditor has approved as one change. They stay as they are, and become a done task. */
export const adoptionSchema = z.object({
  by,
  task: taskSchema,
  /** The run's head before and after. */
  parent: objectId,
  commit: objectId,
  tree: objectId,
  /** The same change as one commit on `parent`, for a fork to carry over. */
  work: objectId,
  paths: texts,
  credit: creditSchema,
  findings,
  /** The objections that the person waived. */
  waived: findings,
  evidence: z.array(evidenceSchema),
});

export const peopleEvents = {
  "run.reopened": z.object({}),
  "run.cancelled": z.object({ by, reason: z.string().optional() }),
  /**
   * The first event under the new run's id. With `onto`, the log starts empty; without it, the log is a copy of
   * `from`'s up to `seq`.
   */
  "run.forked": z.object({
    by,
    from: z.string(),
    seq: z.number(),
    onto: objectId.optional(),
    /** The final validation of `from` had passed. */
    validated: z.boolean().optional(),
    /** Until the run is resumed, only the work that it carries over is started. */
    paused: z.boolean().optional(),
  }),
  "commits.adopted": adoptionSchema,
  "plan.approved": z.object({ by }),
  "plan.pinned": z.object({ by, source: sourceSchema, plan: storedPlanSchema, written: z.array(z.number()) }),
  "plan.amended": z.object({
    by,
    source: sourceSchema,
    plan: storedPlanSchema,
    changes: z.array(z.object({ task: z.string(), kind: changeKind, fields: texts })),
    /** The plan's own fields that changed. */
    fields: texts,
    /** The run's `--only` from now on, if that has grown. */
    only: texts.optional(),
  }),
  "criteria.started": z.object({ commands: texts, head: objectId }),
  "criteria.finished": z.object({
    ...jobInfo,
    status: z.enum(["passed", "failed"]),
    findings,
    evidence: z.array(evidenceSchema),
  }),

  "task.authorised": z.object({ by, command: z.string() }),
  /** With `done`, the person ran the task themselves. */
  "task.approved": z.object({ by, on: waitSchema, next: nextStep, done: suppliedSchema.optional() }),
  "task.resumed": z.object({ next: nextStep, slot: z.number() }),
  "approval.lapsed": z.object({}),
  "task.rejected": z.object({ by, findings }),
  /** The task gets this many `attempts`. The first one validates `supplied`, if that is given. */
  "task.reopened": z.object({
    by,
    cause: z.enum(["retry", "amendment", "needs"]),
    attempts: z.number(),
    supplied: suppliedSchema.optional(),
  }),
  /** Records how a fork onto a new base takes over a task. */
  "task.carried": z.object({
    next: z.enum(["pending", "failed", "blocked"]),
    supplied: suppliedSchema.optional(),
    findings,
    /** It is set if the task was done in the other run. */
    credit: creditSchema.optional(),
  }),
  /** The change was approved for a head that is no longer the run's, so it is gated again. */
  "landing.withdrawn": z.object({}),
  "task.told": z.object({ by, text: z.string() }),
  /** The attempt ends without a verdict, and does not count against the task's attempts. */
  "attempt.withdrawn": z.object({ cause: z.enum(["cancel", "retry", "amendment"]), keep }),
  "amendment.suggested": suggestionSchema,
  /** `by` is absent when the amendment needed no person's approval. */
  "amendment.accepted": z.object({ by: by.optional(), suggestion: suggestionSchema }),
};
