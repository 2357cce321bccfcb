// Reads the session updates of a program that speaks the Agent Client Protocol.
import * as z from "zod";
import { type OutputReader, StartedCalls, inputSubjectSchema, readJsonEvents } from "./reader.js";

const textSchema = z.object({ text: z.string().default("") });
const updateSchema = z.discriminatedUnion("sessionUpdate", [
  z.object({ sessionUpdate: z.literal("agent_message_chunk"), content: textSchema }),
  z.object({
    sessionUpdate: z.enum(["tool_call", "tool_call_update"]),
    toolCallId: z.string(),
    title: z.string().optional(),
    status: z.string().optional(),
    rawInput: inputSubjectSchema,
    locations: z.array(z.object({ path: z.string() })).catch([]),
    content: z.array(z.object({ content: textSchema.optional() })).catch([]),
  }),
]);
const eventSchema = z.object({ method: z.literal("session/update"), params: z.object({ update: updateSchema }) });

export const readAcpOutput: OutputReader = (listener) => {
  const calls = new StartedCalls();
  return readJsonEvents(listener, eventSchema, ({ params: { update } }) => {
    if (update.sessionUpdate === "agent_message_chunk") return listener.addWords(update.content.text);
    listener.endWords();
    const { toolCallId, rawInput, locations, title, status, content } = update;
    const earlier = calls.take(toolCallId);
    const subject = rawInput || earlier || (locations[0]?.path ?? title ?? "");
    if (status !== "completed" && status !== "failed") return calls.add(toolCallId, subject);
    const text = content.flatMap((block) => block.content?.text ?? []).join("\n");
    listener.addResult({ subject, ok: status === "completed", text });
  });
};
