// Reads the stream-json output of Gemini CLI, whose messages come in pieces.
import * as z from "zod";
import { type OutputReader, StartedCalls, inputSubjectSchema, readJsonEvents } from "./reader.js";

const error = z.object({ message: z.string() }).optional();
const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.string() }),
  z.object({ type: z.literal("tool_use"), tool_id: z.string(), parameters: inputSubjectSchema }),
  z.object({
    type: z.literal("tool_result"),
    tool_id: z.string(),
    status: z.string(),
    output: z.string().catch(""),
    error,
  }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({ type: z.literal("result"), error }),
]);

export const readGeminiOutput: OutputReader = (listener) => {
  const calls = new StartedCalls();
  return readJsonEvents(listener, eventSchema, (event) => {
    if (event.type === "message") return listener.addWords(event.content);
    listener.endWords();
    if (event.type === "tool_use") {
      calls.add(event.tool_id, event.parameters);
    } else if (event.type === "tool_result") {
      const text = event.error?.message ?? event.output;
      listener.addResult({ subject: calls.take(event.tool_id) ?? "", ok: event.status === "success", text });
    } else {
      listener.addError((event.type === "error" ? event : event.error)?.message ?? "");
    }
  });
};
