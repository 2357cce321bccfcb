// The one form of a transcript, whichever program did the work.
import * as z from "zod";

/** `number` counts a phase's entries from 1, and `at` is the worker's time in milliseconds. */
const entry = z.object({ number: z.number(), at: z.number(), text: z.string() });

export const transcriptEntrySchema = z.discriminatedUnion("kind", [
  /**
   * `said` holds the agent's words, and `output` a command's output or the program's own messages. `cut` stands for
   * entries that were left out, and `end` says how the phase ended.
   */
  entry.extend({ kind: z.enum(["said", "output", "cut", "end"]) }),
  /** `text` names the tool and its path or command. `reason` says why the call was denied. */
  entry.extend({ kind: z.literal("call"), allowed: z.boolean(), reason: z.string().optional() }),
  /**
   * `call` is the number of the call's entry, and `subject` names the call. A result has no `call` if the program
   * refused the call itself. Not every program reports results.
   */
  entry.extend({
    kind: z.literal("result"),
    ok: z.boolean(),
    subject: z.string(),
    call: z.number().optional(),
    /** The agent made the call without asking, so it was not audited. */
    unasked: z.boolean().optional(),
  }),
  entry.extend({ kind: z.literal("question"), answer: z.string() }),
]);
export type TranscriptEntry = z.infer<typeof transcriptEntrySchema>;

/** Says whose transcript it is. Each job that runs a phase has one. */
export interface TranscriptLabel {
  task: string;
  attempt: number;
  phase: string;
  job: number;
}
