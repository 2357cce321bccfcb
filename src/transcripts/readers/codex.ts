// Reads the output of `codex exec --json`.
import * as z from "zod";
import { type OutputReader, addMessage, readJsonEvents } from "./reader.js";

const itemSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("agent_message"), text: z.string() }),
  z.object({
    type: z.literal("command_execution"),
    command: z.string(),
    aggregated_output: z.string().default(""),
    exit_code: z.number().optional(),
  }),
  z.object({ type: z.literal("file_change"), changes: z.array(z.object({ path: z.string() })), status: z.string() }),
]);
const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("item.completed"), item: itemSchema }),
  z.object({ type: z.literal("error"), message: z.string() }),
]);

export const readCodexOutput: OutputReader = (listener) =>
  readJsonEvents(listener, eventSchema, (event) => {
    if (event.type === "error") return listener.addError(event.message);
    const { item } = event;
    if (item.type === "agent_message") {
      addMessage(listener, item.text);
    } else if (item.type === "command_execution") {
      listener.addResult({ subject: item.command, ok: item.exit_code === 0, text: item.aggregated_output });
    } else {
      for (const { path } of item.changes)
        listener.addResult({ subject: path, ok: item.status === "completed", text: "" });
    }
  });
