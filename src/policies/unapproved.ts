import { some } from "../base/text/clip.js";
import { alwaysAllowed, describeAction, isCommand, readsInside, sameAction, writtenPaths } from "../model/actions.js";
import { definePolicy } from "./policy.js";
import { freelyChanged } from "./scope.js";

export const unapproved = definePolicy({
  name: "unapproved",
  action({ task, action, stage, approved }) {
    const actual = describeAction(action);
    if (stage === "propose" && !readsInside(action) && !isCommand(action, task.gate)) {
      return [
        { message: "Nothing is approved yet. Only read, and put this in your proposal.", expected: "Read", actual },
      ];
    }
    if (task.mode !== "strict" || stage === "proposal" || alwaysAllowed(task, action)) return;
    if (approved.some((proposed) => sameAction(proposed, action))) return;
    const message = "This task is strict: do only what the approved proposal lists, or report BLOCKED.";
    return [{ message, expected: some(approved.map(describeAction), 20) || "no action", actual }];
  },
  result(context) {
    if (context.task.mode !== "strict") return;
    const proposed = writtenPaths(context.approved);
    return context.changes
      .filter(({ path }) => !proposed.includes(path) && !freelyChanged(context, path))
      .map(({ path }) => ({
        message: `${path} changed, but the approved proposal does not name it. Propose it, or leave it as it is.`,
        expected: some(proposed, 40) || "no change",
        actual: path,
        path,
      }));
  },
});
