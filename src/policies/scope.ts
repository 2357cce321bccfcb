import { escapePattern, matchesAny, normaliseInsidePath, tidyPattern } from "../base/paths/globs.js";
import { isLockfile } from "../base/paths/manifests.js";
import { listSome } from "../base/text/clip.js";
import { listWrittenPaths } from "../model/actions.js";
import { type ActionContext, type PolicyFinding, definePolicy } from "./policy.js";

type Context = Pick<ActionContext, "task" | "guarded" | "alwaysAllow">;

/** Whether a path is in every task's scope, whatever the task declares or proposes. */
export function isAlwaysInScope({ alwaysAllow }: Context, path: string): boolean {
  return isLockfile(path) || matchesAny(alwaysAllow, path);
}

/** `scope` is undefined when every path is allowed. */
function judgePath(context: Context, path: string, scope: readonly string[] | undefined): PolicyFinding[] {
  const { task, guarded } = context;
  if (guarded.some((file) => path === file || path.startsWith(`${file}/`))) {
    if (task.files?.some((pattern) => [path, escapePattern(path)].includes(tidyPattern(pattern)))) return [];
    if (task.from_audit) {
      const message = `${path} is one of the files that decide how a change is judged. If it is meant to change, pass --changes-rules.`;
      return [{ message, path, ...{ allowed_by: "changes_rules" } }];
    }
    const message = `${path} is part of the plan, the config or the policies that judge this task.`;
    const cure = "If the task is meant to change it, add its exact path to the task's `files`, and `amend` the plan.";
    const expected = "no change, unless the task's files name it exactly";
    return [{ message, advice: "Leave it as it is.", cure, expected, actual: path, path }];
  }
  if (scope === undefined || matchesAny(scope, path) || isAlwaysInScope(context, path)) return [];
  if (task.from_audit) {
    const message = `${path} is outside --files. Leave it as it is, or add it to that flag.`;
    return [{ message, expected: listSome(scope, 40), actual: path, path }];
  }
  const message = `${path} is ${task.files ? "outside this task's files" : "in no approved action"}.`;
  const advice = task.files
    ? "Leave it as it is, or report BLOCKED if the task cannot be done without it."
    : `${task.mode === "direct" ? "Change a file only with a call that names it" : "Propose every file that you will change"}, or leave it as it is.`;
  return [{ message, advice, expected: listSome(scope, 40) || "no change", actual: path, path }];
}

export const scope = definePolicy({
  name: "scope",
  action(context) {
    const { tool, file_path, outside } = context.action;
    if (!file_path) {
      const needsPath = ["Write", "Edit", "Delete"].includes(tool);
      const cure = "If the agent is a program of your own, have it send `file_path`.";
      const words = { message: "The call names no file.", advice: "Name the file in file_path.", cure };
      return needsPath ? [{ ...words, expected: "a path", actual: `${tool} without one` }] : [];
    }
    const path = normaliseInsidePath(file_path);
    if (path === undefined) {
      if (outside === "scratch" || (outside === "readable" && tool === "Read")) return [];
      const message = `${file_path} is outside the checkout's files.`;
      const advice = "Use a path inside it, relative to its root, or a new name under /tmp for a scratch file.";
      const cure = "If the task needs that file, commit it, or list it in the config's `copy` or `link`.";
      const expected = listSome(context.task.files ?? ["a path inside the checkout"], 40);
      return [{ message, advice, cure, expected, actual: file_path }];
    }
    return tool === "Read" || (tool === "Bash" && path === ".") ? [] : judgePath(context, path, context.task.files);
  },
  result(context) {
    const { task, approved, touched, changes } = context;
    const paths = task.files ?? (touched && [...listWrittenPaths(approved).filter((path) => path !== "."), ...touched]);
    return changes.flatMap(({ path }) => judgePath(context, path, paths));
  },
});
