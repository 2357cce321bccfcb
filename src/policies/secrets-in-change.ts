import { findAddedLine } from "../model/change-lines.js";
import { stateFact } from "../model/findings.js";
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
    return changes.flatMap((change) => {
      const key = findPrivateKeys(change.added.join("\n")).find(({ sample }) => isNew(sample));
      if (!key) return [];
      const [header = ""] = key.text.split("\n", 1);
      const finding = refuseWithheld("private-key", change.path, findAddedLine(change, header));
      return { ...finding, message: stateFact(finding) };
    });
  },
});
