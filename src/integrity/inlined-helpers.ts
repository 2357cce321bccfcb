// A helper checks nothing until it is called. When one is removed, these functions look at what replaced its calls.
import type { LexedAssertion } from "./lexers/engine/parts.js";
import { type Token, holds, listLiteralValues } from "./lexers/engine/tokens.js";
import type { Case, Suite } from "./lexers/language.js";
import { classifyFile, getStem } from "./roles.js";
import type { Tree } from "./tree.js";

export interface InlinedHelper {
  name: string;
  parameters: string[];
  assertions: LexedAssertion[];
}

function collectWords(suites: readonly Suite[]): Set<string> {
  return new Set(suites.flatMap(({ tokens }) => tokens.map(({ text }) => text)));
}

/** Whether the file hands the function to something else, which then calls it. */
function passesOn({ tokens, imports, language }: Suite, name: string): boolean {
  const exporting = new Set(tokens.flatMap(({ text, line }) => (/^exports?$/.test(text) ? line : [])));
  const isValue = ({ text, line }: Token, at: number): boolean =>
    text === name &&
    !/^[(=]$/.test(tokens[at + 1]?.text ?? "") &&
    !exporting.has(line) &&
    !imports.some((one) => holds(one, at));
  return !language.isShellScript && tokens.some(isValue);
}

function isStillUsed(tree: Tree, { path }: Suite, name: string): boolean {
  const mention = new RegExp(`(\\.)?(?<![\\w$])${name.replaceAll("$", "\\$")}\\b`, "g");
  return tree.paths.some((other) => {
    const text = classifyFile(other) === "test" ? (tree.read(other) ?? "") : "";
    // After a dot it may be a method of anything.
    return [...text.matchAll(mention)].some(([, dot]) => !dot || text.includes(getStem(path)));
  });
}

/** The helpers that no test mentions any more, and that were only ever called or imported. */
export function findInlinedHelpers(before: readonly Suite[], after: readonly Suite[], tree: Tree): InlinedHelper[] {
  const left = collectWords(after);
  return before.flatMap((suite) => {
    const stray = suite.cases.flatMap(({ loose, assertions }) => (loose ? assertions : []));
    return suite.helpers
      .filter(({ name, parameters }) => parameters.length > 0 && !left.has(name))
      .filter(({ name }) => !before.some((one) => passesOn(one, name)) && !isStillUsed(tree, suite, name))
      .map((helper) => ({ ...helper, assertions: stray.filter(({ from }) => holds(helper, from)) }));
  });
}

/** Whether it calls a helper whose every assertion is now spelled out in `heir`, with the values of the call. */
export function isInlined(call: LexedAssertion, heir: Case, helpers: readonly InlinedHelper[]): boolean {
  const helper = helpers.find(({ name }) => name === call.tokens[0]?.text);
  if (!helper?.assertions.length) return false;
  const copies = helper.assertions.map(({ tokens }) =>
    heir.assertions.filter((copy) =>
      tokens.every(({ text }) => helper.parameters.includes(text) || copy.tokens.some((one) => one.text === text)),
    ),
  );
  const values = new Set(copies.flat().flatMap(({ tokens }) => listLiteralValues(tokens)));
  return copies.every(({ length }) => length > 0) && listLiteralValues(call.tokens).every((value) => values.has(value));
}

/** Whether the helpers that held a file's loose assertions were inlined into its cases, which are judged separately. */
export function areHelpersGone({ suite }: Case, after: readonly Suite[]): boolean {
  const own = new Set(suite.rest.map(({ text }) => text));
  const called = suite.cases.flatMap(({ loose, assertions }) =>
    loose ? [] : assertions.map(({ tokens }) => tokens[0]?.text ?? ""),
  );
  const left = collectWords(after);
  return called.some((name) => own.has(name) && !left.has(name));
}
