// What a person can decide about a run. `decide` refuses it with a reason, or turns it into events.
import * as z from "zod";
import { LIMITS } from "../base/limits.js";
import { sourceSchema, suppliedSchema } from "../events/parts.js";
import { adoptionSchema } from "../events/people.js";
import type { Event } from "../events/schema.js";
import { storedPlanSchema } from "../model/task.js";

const words = z
  .string()
  .regex(/\S/, "is empty. Say something.")
  .max(LIMITS.noteChars, `is longer than ${LIMITS.noteChars} characters. Shorten it, or name a file that holds it.`);

const person = z.object({ by: z.string().min(1).max(500) });
const aboutTask = person.extend({ task: z.string() });
/** The `seq` of the `task.waiting` that the person looked at. If the task has moved on since, the decision is refused. */
const seen = z.number().optional();
const manualWork = suppliedSchema.pick({ change: true, artifacts: true });
export type ManualWork = z.infer<typeof manualWork>;
/** `was` is the blob of the pinned text that the new one was compared with. */
const newText = person.extend({ source: sourceSchema, plan: storedPlanSchema, was: z.string() });

export const personDecisionSchema = z.discriminatedUnion("kind", [
  /** With `done`, the person has run the task themselves, and `done` holds the result. */
  aboutTask.extend({ kind: z.literal("approve"), seen, done: manualWork.optional() }),
  /** Approves a `run` task's command before it is asked for. */
  aboutTask.extend({ kind: z.literal("authorise") }),
  aboutTask.extend({ kind: z.literal("reject"), seen, reason: words.optional() }),
  /** `others` are more tasks to retry. If one of the tasks cannot be retried, none is. */
  aboutTask.extend({
    kind: z.literal("retry"),
    seen,
    note: words.optional(),
    from: manualWork.optional(),
    others: z.array(z.string()).optional(),
  }),
  aboutTask.extend({ kind: z.literal("tell"), text: words }),
  /** The person has read the plan, and lets it start. */
  person.extend({ kind: z.literal("start") }),
  person.extend({ kind: z.literal("cancel"), reason: words.optional() }),
  /** The person's own process has had these commits audited. */
  adoptionSchema.extend({ kind: z.literal("adopt") }),
  newText.extend({ kind: z.literal("amend"), only: z.array(z.string()).optional() }),
  /**
   * Pins a new plan text without changing any task. `plan` is only what `amend` compares with. `written` names the
   * accepted amendments that the text contains.
   */
  newText.extend({ kind: z.literal("pin"), written: z.array(z.number()).optional() }),
]);
export type PersonDecision = z.infer<typeof personDecisionSchema>;
export type DecisionOf<Kind extends PersonDecision["kind"]> = Extract<PersonDecision, { kind: Kind }>;

/**
 * The reply to a decision holds the events once they are on disk, or the reason why `decide` refused, or says that the
 * process no longer owns the run.
 */
export type DecisionReply = { events: Event[] } | { refused: string } | { gone: string };
