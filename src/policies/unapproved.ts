import { listSome } from "../base/text/clip.js";
import {
  describeAction,
  isAllowedRead,
  isAlwaysAllowed,
  isCommand,
  isSameAction,
  listWrittenPaths,
} from "../model/actions.js";
import { definePolicy } from "./policy.js";
import { isAlwaysInScope } from "./scope.js";

export const unapproved = definePolicy({
  name: "unapproved",
  action({ task, action, stage, approved }) {
    const actual = describeAction(action);
    if (stage === "propose" && !isAllowedRead(action) && !isCommand(action, task.gate)) {
      const advice = "Only read, and put this in your proposal.";
      const cure = "To let the agent act without a proposal, give the task `mode: direct`, and `amend` the plan.";
      return [{ message: "Nothing is approved yet.", advice, cure, expected: "Read", actual }];
    }
    if (task.mode !== "strict" || stage === "proposal" || isAlwaysAllowed(task, action)) return;
    if (approved.some((proposed) => isSameAction(proposed, action))) return;
    const message = "This task is strict, and the approved proposal does not list this call.";
    const advice = "Do only what it lists, or report BLOCKED.";
    return [{ message, advice, expected: listSome(approved.map(describeAction), 20) || "no action", actual }];
  },
  result(context) {
    if (context.task.mode !== "strict") return;
    const proposed = listWrittenPaths(context.approved);
    return context.changes
      .filter(({ path }) => !proposed.includes(path) && !isAlwaysInScope(context, path))
      .map(({ path }) => ({
        message: `${path} changed, but the approved proposal does not name it.`,
        advice: "Propose it, or leave it as it is.",
        expected: listSome(proposed, 40) || "no change",
        actual: path,
        path,
      }));
  },
});
