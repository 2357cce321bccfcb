import { definePolicy } from "./policy.js";

export const empty = definePolicy({
  name: "empty",
  result({ task, changes }) {
    if (changes.length > 0 || task.allow_empty) return;
    const message = "Nothing changed. Make the change; if none is needed, the task must say allow_empty.";
    return [{ message, expected: "a change to a file that git does not ignore", actual: "no change" }];
  },
});
