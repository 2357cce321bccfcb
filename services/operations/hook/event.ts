// Reads the event that an agent sends to its hook. It runs at every prompt, so it loads no schema library.
import { type HookedAgent, STOP_HOOKS } from "../../../src/agents/stop-hooks.js";
import { BadInput, describeError } from "../../../src/base/errors.js";

export interface HookEvent {
  kind: "start" | "prompt" | "stop" | "other";
  session: string;
  cwd?: string;
  /** The person's prompt, or the agent's last message. */
  text: string;
}

function parseObject(input: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(input.trim()) as object) };
  } catch (error) {
    throw new BadInput(`The event on standard input is not JSON (${describeError(error)}).`);
  }
}

export function parseHookEvent(agent: HookedAgent, input: string): HookEvent {
  const fields = parseObject(input);
  const readText = (name: string): string | undefined => (typeof fields[name] === "string" ? fields[name] : undefined);
  const [name, session] = [readText("hook_event_name"), readText("session_id")];
  const { events, title } = STOP_HOOKS[agent];
  if (!name || !session)
    throw new BadInput(`The event has no ${name ? "session_id" : "hook_event_name"}, so it is not one of ${title}'s.`);
  const kinds = new Map<string, HookEvent["kind"]>([
    ["SessionStart", "start"],
    [events.prompt, "prompt"],
    [events.stop, "stop"],
  ]);
  const kind = kinds.get(name) ?? "other";
  const text =
    kind === "stop" ? (readText("last_assistant_message") ?? readText("prompt_response")) : readText("prompt");
  return { kind, session, cwd: readText("cwd"), text: text ?? "" };
}
