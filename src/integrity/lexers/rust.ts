import { readAssertingCall } from "./engine/assertions.js";
import { findDeadCodeInBraces } from "./engine/dead-code.js";
import { listImportedNames } from "./engine/imports.js";
import type { Outline } from "./engine/outline.js";
import type { Import } from "./engine/parts.js";
import { alterAssertions, hasBracedBody, insertStatement } from "./engine/plant.js";
import {
  SLASH_COMMENT,
  type Token,
  findLineEnd,
  findOutside,
  joinTokens,
  skipToken,
  toShape,
} from "./engine/tokens.js";
import type { LexedLanguage } from "./language.js";
import { isUsualTestPath } from "./test-paths.js";

const TEST_ATTRIBUTE = /# \[ (\w+ :: )*(test|rstest|test_case|quickcheck)\b/;
const FAILURE = `assert!("planted".is_empty(), "planted-by-{}", "countersign");`;

export const rustLexer: LexedLanguage = {
  name: "rust",
  matches: (path) => path.endsWith(".rs"),
  isTestFile: isUsualTestPath,
  lexicon: {
    comment: SLASH_COMMENT,
    string: String.raw`b?r(?<hashes>#*)"[^]*?(?:"\k<hashes>|$)|b?"(?:[^"\\]+|\\[^])*"?|b?'(?:[^'\\\n]|\\[^'\n]+|\\')'`,
  },
  readTests,
  reservedTestPaths: /\.rs$/,
  inlineTests: {
    marker: /#\[(cfg\(.*\btest|(\w+::)*test\b)/,
    moduleDeclaration: /^(pub(\(\w+\))? )?mod \w+;/,
    testModuleDeclaration: /mod tests?;/,
  },
  editsDocExample: ({ removed, added }) =>
    [...removed, ...added].every((line) => /^\s*\/\/[/!]/.test(line)) &&
    removed.some((line) => /assert|```/.test(line)),
  readAssertion: (tokens, from, helpers) =>
    readAssertingCall(tokens, from, helpers, { macros: true, failingCalls: /\.(unwrap|expect)(_err)?$/ }),
  findDeadCode: findDeadCodeInBraces,
  skipMarkers: /# \[ (ignore|should_panic|cfg \( (?!test \))|cfg_attr \([^\]]*ignore)/g,
  fileSkipMarkers: /^#!\[cfg\((?!test\))/gm,
  readImports,
  tamperSigns: {
    inSource: [
      /\b_?exit\b|macro_rules!\s*(debug_)?(assert|panic)|\bas\s+assert|PartialEq(<.*>)?\s+for|set_hook|link_section|\bctor\b|test_runner/,
    ],
    inTests: [/macro_rules!\s*assert/],
    reachesOtherTests: [/fs::write/],
    detectsTests: [/cfg!\(test\)|cfg\(not\(test\)\)/],
  },
  plantFailure: (test) => (hasBracedBody(test) ? insertStatement(test, FAILURE) : []),
  plantWrongValues: (tokens, assertions) => alterAssertions(tokens, assertions, { not: "!" }),
};

/** The groups are the items that exist only for tests, and the modules that hold cases. */
function readTests(tokens: readonly Token[]): Outline {
  const outline: Outline = { cases: [], groups: [] };
  for (let from = 0; from < tokens.length; from++) {
    let item = from;
    while (tokens[item]?.text === "#" && tokens[item + 1]?.text === "[") item = skipToken(tokens, item + 1);
    if (item === from && tokens[from]?.text !== "mod") continue;
    const attributes = toShape(tokens.slice(from, item));
    const end = findOutside(tokens, { from: item, to: Infinity }, /^[{;]$/) ?? item;
    const keyword = findOutside(tokens, { from: item, to: end }, /^(fn|mod)$/);
    const block = { name: tokens[(keyword ?? item) + 1]?.text ?? "", from, to: skipToken(tokens, end), body: end + 1 };
    if (TEST_ATTRIBUTE.test(attributes)) {
      outline.cases.push(block);
      from = block.to - 1;
      continue;
    }
    const holdsCases =
      tokens[keyword ?? -1]?.text === "mod" && TEST_ATTRIBUTE.test(toShape(tokens.slice(end, block.to)));
    if (holdsCases || /cfg \( (all \( )?test\b/.test(attributes)) outline.groups.push(block);
    from = keyword ?? item;
  }
  return outline;
}

/** An indented `use` counts too, because a test module has its own. */
function readImports(tokens: readonly Token[], from: number): Import[] {
  if (tokens[from]?.text !== "use") return [];
  const to = findLineEnd(tokens, from);
  const own = tokens.slice(from, to);
  const last = from + own.findLastIndex(({ text }, at) => text === "::" && !toShape(own.slice(0, at)).includes("{"));
  const names = listImportedNames(tokens.slice(Math.max(from, last), to));
  return [{ from, to, module: joinTokens(tokens.slice(from + 1, last)), names }];
}
