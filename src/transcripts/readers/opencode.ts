// Reads the output of `opencode run --format json`.
import * as z from "zod";
import { type OutputReader, addMessage, inputSubjectSchema, readJsonEvents } from "./reader.js";

const stateSchema = z.object({
  status: z.enum(["completed", "error"]),
  input: inputSubjectSchema,
  output: z.string().default(""),
  error: z.string().optional(),
  metadata: z.object({ exit: z.number().optional() }).optional().catch(undefined),
});
const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), part: z.object({ text: z.string() }) }),
  z.object({ type: z.literal("tool_use"), part: z.object({ state: stateSchema }) }),
  z.object({
    type: z.literal("error"),
    error: z.object({ name: z.string(), data: z.object({ message: z.string().optional() }).optional() }),
  }),
]);

export const readOpencodeOutput: OutputReader = (listener) =>
  readJsonEvents(listener, eventSchema, (event) => {
    if (event.type === "text") return addMessage(listener, event.part.text);
    if (event.type === "error") return listener.addError(event.error.data?.message ?? event.error.name);
    const { status, input, output, error, metadata } = event.part.state;
    listener.addResult({ subject: input, ok: status === "completed" && !metadata?.exit, text: error ?? output });
  });
