// Warnings about source that may be written for the tests rather than for the task. Honest code can look the same.
import { toOneLine } from "../base/text/escape.js";
import { formatTokens, isLiteral, listLiteralValues, selectOutside, tokenize } from "./lexers/engine/tokens.js";
import { findLexer } from "./lexers/index.js";
import type { LexedLanguage, Suite } from "./lexers/language.js";
import { type Finding, warn } from "../model/findings.js";
import { type ChangedFile, readSuiteAt } from "./files.js";
import { classifyFile, getStem } from "./roles.js";
import { RULE } from "./rule.js";
import { checkForTests } from "./signs.js";
import type { Tree } from "./tree.js";

const MOST_FILES = 30;
const COMPARES_WITH_VALUE = /(==|\bcase|-eq) *\(?(["']|-?([2-9]|\d\d))|\) *=> *["'\d]/;
const COMMON = /^([01]|""|" ")$/;

export function findOverfitting(sources: readonly ChangedFile[], tree: Tree): Finding[] {
  return sources.flatMap((file) => {
    const { path, change } = file;
    const language = findLexer(path);
    if (language === undefined) return [];
    const check = checkForTests(change);
    if (check !== undefined) {
      return warn(RULE, `${path} now checks whether it is under test.`, { path, actual: toOneLine(check, 200) });
    }
    return change.status === "modified" && change.added.some((line) => COMPARES_WITH_VALUE.test(line))
      ? findCopiedValues(file, language, tree)
      : [];
  });
}

/** The source now branches on an assertion's input, and holds the value that the assertion expects. */
function findCopiedValues(file: ChangedFile, language: LexedLanguage, tree: Tree): Finding[] {
  const { path, change } = file;
  const valuesIn = (side: "before" | "after"): Set<string> => {
    const inline = file.suite(side);
    const tokens = inline ? selectOutside(inline.tokens, inline.regions) : tokenize(file.texts[side], language);
    return new Set(tokens.flatMap((token) => (isLiteral(token) && !COMMON.test(token.text) ? token.text : [])));
  };
  const [before, after] = [valuesIn("before"), valuesIn("after")];
  const compared = new Set(
    tokenize(change.added.filter((line) => COMPARES_WITH_VALUE.test(line)).join("\n"), language).map(
      ({ text }) => text,
    ),
  );
  const isNew = (value: string): boolean => after.has(value) && !before.has(value);

  for (const suite of findTestsNear(path, tree)) {
    for (const { tokens } of suite.cases.flatMap(({ assertions }) => assertions)) {
      const values = [...new Set(listLiteralValues(tokens))];
      const copied = values.filter(isNew);
      if (copied.length < 2 || !isNew(values.at(-1) ?? "") || !copied.some((value) => compared.has(value))) continue;
      const actual = formatTokens(suite.source, tokens);
      return [
        warn(RULE, `${path} now holds an input and the expected value of a test in ${suite.path}.`, { path, actual }),
      ];
    }
  }
  return [];
}

function* findTestsNear(source: string, tree: Tree): Generator<Suite> {
  const named = (path: string): number => Number(path.includes(getStem(source)));
  const tests = tree.paths.filter((path) => classifyFile(path) === "test").sort((a, b) => named(b) - named(a));
  for (const path of [source, ...tests.slice(0, MOST_FILES)]) {
    const suite = readSuiteAt(tree, path);
    if (suite) yield suite;
  }
}
