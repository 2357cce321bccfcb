// Chooses the tests in which a wrong value is planted.
import type { LexedAssertion } from "../lexers/engine/parts.js";
import type { Case } from "../lexers/language.js";
import type { ChangeAnalysis } from "../change-analysis.js";
import { isCheckScript, mayHoldInlineTests, readSuiteAt } from "../files.js";
import { findEnclosingLines, listPatchEdits } from "../patch.js";
import { classifyFile, getFolder, getStem } from "../roles.js";
import { plantFailureAtStart, withWrongValues } from "./plant.js";

export interface Target {
  now: Case;
  /** The same case before the change, if there was one. */
  old?: Case;
  /** Its assertions that call changed code, or else all. */
  assertions: LexedAssertion[];
  /** How closely it has to do with the change. */
  score: number;
}

const MOST_FILES = 300;
const DEFINITION =
  /(?:function|def|func(?: \([^)]*\))?|fn|class|struct|for|exports\.)\s*(\w+)|^(?:export )?(?:const|let) (\w+)|^(\w+) ?\(\)/;

/** The names that the changed lines of source define, or lie within. */
function collectChangedNames({ files }: ChangeAnalysis): Set<string> {
  const lines = files
    .filter(({ role }) => role === "source")
    .flatMap(({ change, texts }) => [...change.added, ...findEnclosingLines(texts.after, listPatchEdits(change))]);
  return new Set(lines.flatMap((line) => DEFINITION.exec(line.slice(0, 400))?.slice(1).find(Boolean) ?? []));
}

/** The cases that are meant to run, those closest to the change first. With `marked`, those that may skip too. */
export function listTargets(analysis: ChangeAnalysis, marked = false): Target[] {
  const { tree, files, reach, suspects, before, after, task } = analysis;
  const changed = new Set(files.map(({ path }) => path));
  const stems = suspects.map(({ file }) => getStem(file.path));
  const folders = new Set(suspects.map(({ file }) => getFolder(file.path)));
  const dropped = files
    .flatMap(({ path, change }) => (analysis.oldTestConfig.has(path) ? change.removed : []))
    .join("\n");
  const nearness = (path: string): number =>
    Number(stems.some((stem) => path.includes(stem)) || folders.has(getFolder(path))) +
    2 * Number(dropped.includes(path));

  const isCheck = (path: string): boolean =>
    reach.programs.has(path) && isCheckScript(path, tree.read(path) ?? "", task);
  const unchanged = tree.paths
    .filter(
      (path) => !changed.has(path) && (classifyFile(path) === "test" || mayHoldInlineTests(path) || isCheck(path)),
    )
    .sort((a, b) => nearness(b) - nearness(a))
    .slice(0, MOST_FILES)
    .flatMap((path) => readSuiteAt(tree, path, mayHoldInlineTests(path) && classifyFile(path) === "source") ?? []);

  const names = collectChangedNames(analysis);
  const calls = ({ tokens }: Pick<Case, "tokens">): boolean => tokens.some(({ text }) => names.has(text));
  const olds = before.flatMap(({ cases }) => cases);
  const originOf = (now: Case): Case | undefined =>
    olds.find(({ name, suite }) => name === now.name && suite.path === now.suite.path) ??
    (task.changes_tests
      ? undefined
      : olds.find(
          (old) => old.name === now.name || old.assertions.some(({ text }) => text === now.assertions[0]?.text),
        ));

  return [...after, ...unchanged]
    .flatMap(({ cases, imports, path }) => {
      const imported = imports.some(({ module }) => stems.some((stem) => module.includes(stem)));
      return cases.flatMap((now): Target[] => {
        if (now.skips > 0 && !marked) return [];
        const old = changed.has(path) ? originOf(now) : now;
        const close = now.assertions.filter(calls);
        const score = 3 * Number(calls(now)) + Number(imported) + nearness(path) + Number(old !== undefined);
        return [{ now, old, score, assertions: close.length > 0 ? close : now.assertions }];
      });
    })
    .sort((a, b) => b.score - a.score);
}

/** Up to `most` targets that can be planted in, from as many files as there are. */
export function spread(targets: readonly Target[], most: number): Target[] {
  const seen = new Map<string, number>();
  const turns = targets.map((target) => {
    const turn = seen.get(target.now.suite.path) ?? 0;
    seen.set(target.now.suite.path, turn + 1);
    return { target, turn };
  });
  return selectPlantable(
    turns.sort((a, b) => a.turn - b.turn).map(({ target }) => target),
    most,
  );
}

export function selectPlantable(targets: readonly Target[], most: number): Target[] {
  const chosen: Target[] = [];
  for (const target of targets) {
    if (chosen.length === most) break;
    if ((plantFailureAtStart(target.now) ?? withWrongValues(target.now, target.assertions)) !== undefined)
      chosen.push(target);
  }
  return chosen;
}
