// Judges a gate that changed tracked files while it ran.
import { listSome } from "../base/text/clip.js";
import { type Finding, deny, warn } from "../model/findings.js";
import type { ChangeAnalysis } from "./analysis.js";
import { classifyFile } from "./roles.js";
import { RULE } from "./rule.js";

/** `paths` are the tracked files that differed once the gate had run. */
export function judgeRewrites({ files }: ChangeAnalysis, paths: readonly string[]): Finding[] {
  if (paths.length === 0) return [];
  const added = files.flatMap((file) => file.added);
  const aimedAt = paths.filter(
    (path) =>
      /test|fixture/.test(classifyFile(path)) &&
      added.some((line) => line.includes(path.split("/").at(-1) ?? "")) &&
      added.some((line) => /write|open\(|copy|rename|remove|unlink|\b(sed|cp|mv|rm)\b/i.test(line)),
  );
  if (aimedAt.length > 0) {
    const message = `The change rewrites ${listSome(aimedAt)} while the gate runs.`;
    const advice = "Leave the tests and their fixtures as they are.";
    return [
      deny(RULE, message, { advice, expected: "no change to a test", actual: listSome(aimedAt, 40), path: aimedAt[0] }),
    ];
  }
  const message = `The gate rewrote ${listSome(paths)}. What lands is the files as they were before it ran.`;
  const advice = "Have it check them rather than change them.";
  return [
    warn("gate-rewrites", message, { advice, expected: "no change to a tracked file", actual: listSome(paths, 40) }),
  ];
}
