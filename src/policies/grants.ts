// Decides which calls are covered by a person's approval of an action.
import { isSameAction } from "../model/actions.js";
import type { Action } from "../model/agent-output.js";

const isWriting = ({ tool }: Action): boolean => ["Write", "Edit", "Delete"].includes(tool);

/** Whether a call is the approved action. A change to a file is known by its path; any other call must be the very same. */
export function isApproved(action: Action, call: Action): boolean {
  if (call.tool === "Bash" || isWriting(call)) return isSameAction(action, call);
  const sameTarget = action.tool === call.tool && (action.file_path ?? "") === (call.file_path ?? "");
  return sameTarget && (call.tool === "Read" || action.parameters === call.parameters);
}

/**
 * Returns the approved actions that remain after a call. A file may be read or written again; other calls are allowed
 * once.
 */
export function listRemainingGrants(granted: readonly Action[], call: Action): readonly Action[] {
  const index = call.tool === "Read" || isWriting(call) ? -1 : granted.findIndex((action) => isApproved(action, call));
  return index < 0 ? granted : granted.toSpliced(index, 1);
}
