import { definePolicy } from "./policy.js";

export const empty = definePolicy({
  name: "empty",
  result({ task, changes }) {
    if (changes.length > 0 || task.allow_empty) return;
    const message = task.from_audit ? "Nothing changed since the merge base." : "Nothing changed.";
    const advice = task.from_audit
      ? "Check --base and --head, or pass --uncommitted for work that is not committed."
      : "Make the change; if none is needed, the task must say allow_empty.";
    return [{ message, advice, expected: "a change to a file that git does not ignore", actual: "no change" }];
  },
});
