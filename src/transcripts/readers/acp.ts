// Reads the output of a program that speaks the Agent Client Protocol.
import * as z from "zod";
import { parseAgentJson } from "../../model/agent-output.js";
import { type ToolCall, ToolCalls, hasEnded, notificationSchema, toolCallSchema } from "./acp-updates.js";
import { type CallResult, type OutputReader, inputSubjectSchema } from "./reader.js";

const eventSchema = z.discriminatedUnion("method", [
  z.object({ method: z.literal("session/update"), params: notificationSchema }),
  z.object({ method: z.literal("session/request_permission"), params: z.object({ toolCall: toolCallSchema }) }),
]);

function toResult({
  kind = "call",
  rawInput,
  locations,
  title = "",
  status,
  content = [],
  asked,
}: ToolCall): CallResult {
  const subject = inputSubjectSchema.parse(rawInput) || ((kind === "execute" ? title : locations?.[0]?.path) ?? title);
  const ok = status === "completed";
  const text = content.flatMap((block) => block.content?.text ?? []).join("\n");
  if (asked) return { subject, ok, text };
  return { subject: `${kind} ${subject}`, ok, text: ok && kind === "read" ? "" : text, unasked: true };
}

export const readAcpOutput: OutputReader = (listener) => {
  const calls = new ToolCalls();
  let responses = 0;
  return (line) => {
    const message = parseAgentJson(line);
    if (!line.startsWith("{")) return listener.addLine("output", line);
    if (message?.id !== undefined && message.method === undefined) {
      responses++;
      return listener.endWords();
    }
    const event = eventSchema.safeParse(message).data;
    // The second request opens the session. Until it has answered that, an agent only repeats earlier phases.
    if (!event || responses === 1) return;
    if (event.method === "session/request_permission")
      return void calls.update({ ...event.params.toolCall, asked: true });
    const { update } = event.params;
    if (update.sessionUpdate === "usage_update" || update.sessionUpdate === "agent_thought_chunk") return;
    if (update.sessionUpdate === "agent_message_chunk") return listener.addWords(update.content.text);
    listener.endWords();
    const call = calls.update(update);
    if (hasEnded(call)) listener.addResult(toResult(call));
  };
};
