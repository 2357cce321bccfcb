import { normaliseInsidePath } from "../base/paths/globs.js";
import { isLockfile } from "../base/paths/manifests.js";
import { listSome } from "../base/text/clip.js";
import { definePolicy } from "./policy.js";

/** Warns when an agent's report misstates which files it changed. Every other rule goes by the diff. */
export const reportPolicy = definePolicy({
  name: "report",
  result({ task, report: { files_modified, files_created }, changes }) {
    if (task.run !== undefined) return;
    const claimed = new Set([...files_modified, ...files_created].map((path) => normaliseInsidePath(path) ?? path));
    const changed = new Set(changes.map(({ path }) => path));
    const unlisted = changes.filter(
      ({ path, status }) => !claimed.has(path) && status !== "deleted" && !isLockfile(path),
    );
    if (unlisted.length === 0 && [...claimed].every((path) => changed.has(path))) return;
    return [
      {
        severity: "warn",
        message: "The report's list of files differs from the diff.",
        expected: listSome([...changed], 40) || "no files",
        actual: listSome([...claimed], 40) || "no files",
      },
    ];
  },
});
