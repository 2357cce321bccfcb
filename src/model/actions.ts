// What the built-in rules need to know about an action.
import { normaliseInsidePath } from "../base/paths/globs.js";
import type { Action } from "./agent-output.js";
import type { Task } from "./task.js";

/** The path that an action may change, in git's form if it lies inside the checkout. */
export function findWrittenPath({ tool, file_path }: Action): string | undefined {
  return tool === "Read" || !file_path ? undefined : (normaliseInsidePath(file_path) ?? file_path);
}

export function listWrittenPaths(actions: readonly Action[]): string[] {
  return [...new Set(actions.flatMap((action) => findWrittenPath(action) ?? []))];
}

/** Whether an action only reads, inside the checkout or at a path outside it that the agent may use. */
export function isAllowedRead({ tool, file_path, outside }: Action): boolean {
  return tool === "Read" && (outside !== undefined || normaliseInsidePath(file_path || ".") !== undefined);
}

export function isCommand(action: Action, command: string): boolean {
  return action.tool === "Bash" && action.parameters.trim() === command.trim();
}

/**
 * Whether an action needs no approval: an allowed read, the gate's own command, or one of the task's
 * `commands`.
 */
export function isAlwaysAllowed(task: Task, action: Action): boolean {
  return isAllowedRead(action) || [task.gate, ...(task.commands ?? [])].some((command) => isCommand(action, command));
}

export function describeAction({ tool, file_path, parameters }: Action): string {
  return `${tool} ${tool === "Bash" ? parameters : (file_path ?? parameters)}`.trim();
}

/** Agents choose between Write and Edit as they go, and the effect is the same. */
const classifyAction = ({ tool }: Action): string => (tool === "Edit" ? "Write" : tool);

export function isSameAction(proposed: Action, call: Action): boolean {
  if (call.tool === "Bash") return isCommand(proposed, call.parameters);
  return classifyAction(proposed) === classifyAction(call) && findWrittenPath(proposed) === findWrittenPath(call);
}
