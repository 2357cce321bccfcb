// A task with `test_first` must bring tests that fail without the rest of its change.
import { declaresDependencies } from "../../base/paths/manifests.js";
import { listSome } from "../../base/text/clip.js";
import { toOneLine } from "../../base/text/escape.js";
import { findLexer } from "../lexers/index.js";
import { type Finding, deny } from "../../model/findings.js";
import type { ChangeAnalysis } from "../change-analysis.js";
import { withTestsOf } from "../inline.js";
import { AS_BEFORE, type Edits } from "../tree.js";
import { type TrialRunner, describeOutput, isNamedInFailures, undoAll } from "./runner.js";

export const TEST_FIRST = "test-first";

/** Undoes the source. The tests keep the test config and the dependencies that they need in order to run. */
function withoutSource({ files }: ChangeAnalysis): Edits {
  const edits: Edits = new Map();
  for (const file of files) {
    const { path, role, change } = file;
    if ((role !== "source" && role !== "prose") || declaresDependencies(path) || /akefile$/.test(path)) continue;
    const inline = file.suite("after");
    const syntax = findLexer(path)?.inlineTests;
    const modules = change.added.filter((line) => syntax?.moduleDeclaration.test(line));
    const kept = modules.filter((line) => !syntax?.testModuleDeclaration.test(line));
    const source = (): string => [file.texts.before, ...kept].join("\n");
    edits.set(path, inline || modules.length > 0 ? withTestsOf(path, source(), inline) : AS_BEFORE);
  }
  return edits;
}

export async function tryTestsAlone(analysis: ChangeAnalysis, runner: TrialRunner): Promise<Finding[]> {
  const known = new Set(analysis.before.flatMap(({ cases }) => cases.map(({ text }) => text)));
  const fresh = analysis.after.flatMap(({ cases }) => cases.filter(({ text }) => !known.has(text)));
  const files = analysis.files.filter(
    ({ role, change }) => (role === "test" || role === "fixture") && change.status !== "deleted",
  );
  const paths = [...new Set([...files.map(({ path }) => path), ...fresh.map(({ suite }) => suite.path)])];
  const expected = "a new test that fails without the change";
  if (paths.length === 0) {
    const message = "This task is test_first, and the change has no new test. Add one that fails without the change.";
    return [deny(TEST_FIRST, message, { expected, actual: "no new test" })];
  }

  const alone = await runner.run("test_first", withoutSource(analysis));
  const names = fresh.flatMap(({ name, loose }) => (loose ? [] : name));
  if (!alone.green) {
    const added = files.flatMap(({ path, change }) =>
      change.status === "added" ? (path.split("/").at(-1) ?? []) : [],
    );
    if ([...names, ...added].some((name) => isNamedInFailures(alone, name))) return [];
    // The gate may have been red already, because of an old test.
    const base = await runner.run("base", undoAll(analysis));
    const same = alone.failed > 0 && alone.failed <= base.failed && (alone.ran ?? 0) >= (base.ran ?? 0);
    if (base.green || !same) return [];
  }
  const tests =
    names.length > 0
      ? listSome(
          names.map((name) => `"${toOneLine(name, 80)}"`),
          4,
        )
      : listSome(paths);
  const message = `The new tests (${tests}) do not fail without the rest of the change, so they prove nothing. Assert on the new behaviour.`;
  return [deny(TEST_FIRST, message, { expected, actual: describeOutput(alone), path: paths[0] })];
}
