// Reads the output of pi's JSON mode.
import * as z from "zod";
import {
  type OutputReader,
  StartedCalls,
  addMessage,
  contentSchema,
  inputSubjectSchema,
  readJsonEvents,
} from "./reader.js";

const eventSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("message_end"),
    message: z.object({ role: z.literal("assistant"), content: contentSchema, errorMessage: z.string().optional() }),
  }),
  z.object({ type: z.literal("tool_execution_start"), toolCallId: z.string(), args: inputSubjectSchema }),
  z.object({
    type: z.literal("tool_execution_end"),
    toolCallId: z.string(),
    result: z.object({ content: contentSchema }),
    isError: z.boolean(),
  }),
]);

export const readPiOutput: OutputReader = (listener) => {
  const calls = new StartedCalls();
  const read = readJsonEvents(listener, eventSchema, (event) => {
    if (event.type === "message_end") {
      addMessage(listener, event.message.content);
      listener.addError(event.message.errorMessage ?? "");
    } else if (event.type === "tool_execution_start") {
      calls.add(event.toolCallId, event.args);
    } else {
      const subject = calls.take(event.toolCallId) ?? "";
      listener.addResult({ subject, ok: !event.isError, text: event.result.content });
    }
  });
  // Each update repeats the whole message so far, so it is not even parsed.
  return (line) => (line.startsWith('{"type":"message_update"') ? undefined : read(line));
};
