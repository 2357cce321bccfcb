import { isLockfile } from "../base/paths/manifests.js";
import { formatCount } from "../base/text/clip.js";
import { listWrittenPaths } from "../model/actions.js";
import { definePolicy } from "./policy.js";

const FREE_LINES = 300;
/** The lines allowed for each file, each acceptance criterion and each line of the objective. */
const LINES_PER_ITEM = 100;

/** Warns of a diff that is far larger than its task suggests. It does not refuse, because such a diff may be right. */
export const diffSize = definePolicy({
  name: "diff-size",
  result({ task, approved, changes }) {
    if (task.run !== undefined) return;
    const files = Math.max(1, task.files?.length ?? 0, new Set(listWrittenPaths(approved)).size);
    const objective = Math.ceil((task.objective?.length ?? 0) / 100);
    const allowed = FREE_LINES + LINES_PER_ITEM * (files + task.acceptance.length + objective);
    const written = changes.filter(({ path }) => !isLockfile(path) && !path.endsWith(".snap"));
    const lines = written.reduce((sum, { added, removed }) => sum + added.length + removed.length, 0);
    if (lines <= allowed) return;
    return [
      {
        severity: "warn",
        message: "The diff is far larger than its task suggests.",
        advice: "Look for work that was not asked for.",
        expected: `up to about ${formatCount(allowed, "changed line")}`,
        actual: `${formatCount(lines, "changed line")} in ${formatCount(written.length, "file")}`,
      },
    ];
  },
});
