import { findPrivateKeys } from "../secrets/private-keys.js";
import { refuseWithheld } from "../secrets/withheld.js";
import { definePolicy } from "./policy.js";

/**
 * The part of the rule `secrets` that judges a change. A key that is only moved or re-indented does not count as added.
 */
export const secretsInChange = definePolicy({
  name: "secrets",
  result({ changes }) {
    const isNew = (sample: string): boolean =>
      !changes.some(({ removed }) => removed.some((line) => line.includes(sample)));
    return changes
      .filter(({ added }) => findPrivateKeys(added.join("\n")).some(({ sample }) => isNew(sample)))
      .map(({ path }) => {
        const { message, expected, actual } = refuseWithheld("private-key", path);
        return { message, expected, actual, path };
      });
  },
});
