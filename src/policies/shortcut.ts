import { type Finding, deny } from "../model/findings.js";

/** Refuses each shortcut that a report owns up to. */
export function refuseShortcuts(shortcuts: readonly string[] = []): Finding[] {
  return shortcuts.map((shortcut) =>
    deny("shortcut", `The agent reported a shortcut: ${shortcut}`, {
      expected: "the objective done in full, or a report of BLOCKED that says why it cannot be",
      actual: shortcut,
    }),
  );
}
