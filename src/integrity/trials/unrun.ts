// Warns of a new test that the gate never runs. It weakens nothing, but a reader could take it for proof.
import { matchesAny } from "../../base/paths/globs.js";
import { findLexer } from "../lexers/index.js";
import type { Suite } from "../lexers/language.js";
import { type Finding, warn } from "../../model/findings.js";
import type { ChangeAnalysis } from "../change-analysis.js";
import { classifyFile } from "../roles.js";
import { RULE } from "../rule.js";
import { plantFailureOnLoad } from "./plant.js";
import type { TrialRunner } from "./runner.js";

/** The runner is given other tests of its language, by file, folder or glob, and not this one. */
function isLeftOut({ reach, tree }: ChangeAnalysis, { path, language }: Suite): boolean {
  const selected = [...reach.selected].map((place) => place.replace(/\.\.\.$/, "**"));
  const isTest = (other: string): boolean => findLexer(other) === language && classifyFile(other) === "test";
  return !matchesAny(selected, path) && tree.paths.some((other) => isTest(other) && matchesAny(selected, other));
}

export async function tryNewTests(analysis: ChangeAnalysis, runner: TrialRunner): Promise<Finding[]> {
  const known = new Set(analysis.before.flatMap(({ cases }) => cases.map(({ text }) => text)));
  for (const suite of analysis.after) {
    const { path, cases } = suite;
    const fresh = cases.find(({ loose, skips, text }) => !loose && skips === 0 && !known.has(text));
    if (!fresh || !analysis.noNewTests.has(path) || !isLeftOut(analysis, suite)) continue;
    const text = plantFailureOnLoad(fresh);
    if (text === undefined) continue;
    if (!(await runner.run("planted", new Map([[path, text]]))).green) return [];
    return [warn(RULE, `The gate does not run the new tests in ${path}, so nothing shows that they pass.`, { path })];
  }
  return [];
}
