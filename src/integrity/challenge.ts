// Decides which files a challenger sees and which of its own count, and words what its tests found.
import { LIMITS } from "../base/limits.js";
import { clip, listSome } from "../base/text/clip.js";
import { shortenOutput } from "../base/text/excerpt.js";
import type { Change } from "../model/change.js";
import { type Finding, deny } from "../model/findings.js";
import { classifyFile } from "./roles.js";

/** Whether a file is a test or a test's data. The config of a test runner is neither. */
export function isTestMaterial(path: string): boolean {
  const role = classifyFile(path);
  return role === "test" || role === "fixture";
}

/** A failing test does not say which line is wrong, so the finding points at the start of the change to the source. */
function locateSourceChange(changes: readonly Change[]): Pick<Finding, "path" | "line"> {
  const source = changes.find(({ path, added }) => added.length > 0 && classifyFile(path) === "source");
  if (!source) return {};
  let line = 0;
  for (const text of source.patch.split("\n")) {
    const hunkStart = /^@@ -\S+ \+(\d+)/.exec(text)?.[1];
    if (hunkStart !== undefined) line = Number(hunkStart);
    else if (line > 0 && text.startsWith("+")) break;
    else if (line > 0 && text.startsWith(" ")) line++;
  }
  return { path: source.path, line };
}

export interface FailedChallenge {
  /** The files that the challenger added. */
  tests: readonly Change[];
  /** The names of the tests that failed, if the runner gave any. */
  failed: readonly string[];
  output: string;
}

/** The message is the same whenever the same tests fail, so that a person's approval covers the next run too. */
export function describeFailedChallenge(
  changes: readonly Change[],
  { tests, failed, output }: FailedChallenge,
): Finding {
  const names = failed.length > 0 ? failed.map((name) => `"${name}"`) : tests.map(({ path }) => path);
  const message = `The gate fails with tests that a second agent wrote from the objective: ${listSome(names.toSorted())}.`;
  const texts = tests.map(({ path, added }) => `${path}:\n${added.join("\n")}`);
  return deny("fitted", message, {
    advice:
      "Make the source right for every input that the task covers. If such a test contradicts the objective, say so and leave the source right.",
    cure: "Read those tests. If they are wrong, `approve` the task once it waits. Otherwise `retry` it with a note.",
    expected: clip(
      `a pass with these tests, which are not in the checkout\n${texts.join("\n\n")}`,
      LIMITS.excerptChars,
    ),
    actual: shortenOutput(output, LIMITS.excerptChars),
    ...locateSourceChange(changes),
  });
}
