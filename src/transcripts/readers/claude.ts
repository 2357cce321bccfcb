// Reads the stream-json output of Claude Code.
import * as z from "zod";
import {
  type OutputReader,
  StartedCalls,
  addMessage,
  contentSchema,
  inputSubjectSchema,
  readJsonEvents,
} from "./reader.js";

const blockSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: inputSubjectSchema }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: contentSchema,
    is_error: z.boolean().optional(),
  }),
]);
const eventSchema = z.object({
  type: z.enum(["assistant", "user"]),
  error: z.string().optional(),
  message: z.object({ content: z.array(blockSchema.optional().catch(undefined)) }),
});

export const readClaudeOutput: OutputReader = (listener) => {
  const calls = new StartedCalls();
  return readJsonEvents(listener, eventSchema, ({ type, error, message }) => {
    for (const block of message.content) {
      if (block?.type === "text" && type === "assistant") {
        if (error === undefined) addMessage(listener, block.text);
        else listener.addError(block.text);
      } else if (block?.type === "tool_use") {
        // This tool only hands in the answer, which ends the transcript anyway.
        if (block.name !== "StructuredOutput") calls.add(block.id, block.input);
      } else if (block?.type === "tool_result") {
        const subject = calls.take(block.tool_use_id);
        if (subject !== undefined) listener.addResult({ subject, ok: !block.is_error, text: block.content });
        else if (block.is_error) listener.addError(block.content);
      }
    }
  });
};
