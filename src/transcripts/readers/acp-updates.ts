// The session updates of the Agent Client Protocol that the transcript and the harness both read.
import * as z from "zod";
import { LIMITS } from "../../base/limits.js";

const optionalText = z.string().optional().catch(undefined);
const textSchema = z.object({ text: z.string().catch("") });
const blockSchema = z.object({
  content: textSchema.optional(),
  path: optionalText,
  oldText: optionalText,
  newText: optionalText,
});

export const toolCallSchema = z.object({
  toolCallId: z.string(),
  title: optionalText,
  kind: optionalText,
  status: optionalText,
  // An input that has no fields, such as a bare command line, is kept as the field `input`.
  rawInput: z
    .record(z.string(), z.unknown())
    .or(z.union([z.string(), z.array(z.unknown())]).transform((input): Record<string, unknown> => ({ input })))
    .optional()
    .catch(undefined),
  locations: z
    .array(z.object({ path: z.string() }))
    .optional()
    .catch(undefined),
  content: z.array(blockSchema).optional().catch(undefined),
});
export type ToolCall = z.infer<typeof toolCallSchema> & { asked?: boolean };

export const notificationSchema = z.object({
  update: z.discriminatedUnion("sessionUpdate", [
    z.object({ sessionUpdate: z.literal("agent_message_chunk"), content: textSchema }),
    z.object({ sessionUpdate: z.literal("agent_thought_chunk") }),
    toolCallSchema.extend({ sessionUpdate: z.enum(["tool_call", "tool_call_update"]) }),
    z.object({
      sessionUpdate: z.literal("usage_update"),
      cost: z.object({ amount: z.number().nonnegative(), currency: z.string() }),
    }),
  ]),
});

export function hasEnded({ status }: ToolCall): boolean {
  return status === "completed" || status === "failed";
}

/** The calls that have not ended. Each message about a call need hold only the fields that have changed. */
export class ToolCalls {
  readonly #calls = new Map<string, ToolCall>();

  /** Returns all that is known about the call. */
  update(changes: ToolCall): ToolCall {
    const { toolCallId } = changes;
    const given = Object.entries<unknown>(changes).filter(([, value]) => value !== undefined);
    const call = { ...this.#calls.get(toolCallId), ...Object.fromEntries(given), toolCallId };
    this.#calls.delete(toolCallId);
    if (!hasEnded(call)) this.#calls.set(toolCallId, call);
    const [oldest = ""] = this.#calls.keys();
    if (this.#calls.size > LIMITS.openCalls) this.#calls.delete(oldest);
    return call;
  }
}
