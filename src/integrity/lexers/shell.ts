import { buildAssertion } from "./engine/assertions.js";
import type { LexedAssertion, LexedSourceEdit } from "./engine/parts.js";
import { alterLiteral, insertStatement } from "./engine/plant.js";
import { type Token, type TokenSpan, findOutside, toShape } from "./engine/tokens.js";
import type { LexedLanguage } from "./language.js";
import { isUsualTestPath } from "./test-paths.js";

const SHELL_CHECK = /(^|(\||&&|;|!|if|then|do) )(\[|test |diff |cmp |grep |\( \(|(assert|check|expect|verify)\w* )/;
const FAILURE = `echo "planted-by-""countersign" >&2; exit 1`;

export const shell: LexedLanguage = {
  name: "shell",
  matches: (path, text) => /\.(sh|bash|bats)$/.test(path) || /^#!.*\b(ba|da|z)?sh\b/.test(text),
  isTestFile: (path) => isUsualTestPath(path) || path.endsWith(".bats"),
  // Double quotes may hold commands, so the quotes are dropped and what they hold is read as code.
  lexicon: { comment: String.raw`(?<!\S)#.*|["']|\\\n`, string: "(?!)" },
  // A script declares no cases. All of its checks count as one test.
  readTests: () => ({ cases: [], groups: [] }),
  readAssertion,
  findDeadCode: (tokens, from, end) => (end === undefined ? findCodeAfterExit(tokens, from) : undefined),
  fileSkipMarkers: /^\s*skip\b/gm,
  findFunctionName: (tokens, at) =>
    tokens[at]?.text === "(" && tokens[at + 1]?.text === ")" ? tokens[at - 1] : undefined,
  listParameters: (tokens, { from, to }) =>
    tokens.slice(from, to).flatMap(({ text }) => (/^\$\d$/.test(text) ? text : [])),
  isShellScript: true,
  tamperSigns: {
    inSource: [
      /\b(exit|exec)\b(?! [1-9])|\btrap\b|\bset \+|\balias\b|\bPATH=|^\s*(function\s+)?(test|\[|diff|cmp|grep|fail|(assert|check|expect)\w*)\s*\(\)/,
    ],
    inTests: [/\btrap\b|\bset \+e|\bexit 0|\|\| true/],
    removedFromTests: [/\bset -\w*e/],
  },
  plantFailure: (test) => insertStatement(test, FAILURE),
  // Only the first check is altered. A script that goes on after a failure exits with the status of its last command.
  plantWrongValues: (_, assertions) => assertions.flatMap(alterCheck).slice(0, 1),
};

function readAssertion(
  tokens: readonly Token[],
  from: number,
  helpers: ReadonlySet<string>,
): LexedAssertion | undefined {
  const first = tokens[from];
  if (first?.indent === undefined) return undefined;
  let to = from + 1;
  while (to < tokens.length && tokens[to]?.indent === undefined) to++;
  const line = toShape(tokens.slice(from, to));
  if (/^\w+ \( \)/.test(line) || !(SHELL_CHECK.test(line) || helpers.has(first.text))) return undefined;
  const last = first.text === "if" ? (findOutside(tokens, { from, to: Infinity }, /^fi$/) ?? to) : to;
  const reaction = findOutside(tokens, { from, to: last }, first.text === "if" ? /^then$/ : /^\|\|$/);
  if (reaction !== undefined && !reportsFailure(tokens.slice(reaction + 1, last))) return undefined;
  const exact = / (=|==|!=|- eq|- ne) /.test(line) || !/^(if )?(\[|test) /.test(line);
  return buildAssertion(tokens, { from, to }, exact);
}

/** Whether what a check leads to does more than print and succeed. */
function reportsFailure(reaction: readonly Token[]): boolean {
  const lines = reaction.map(({ text, indent }) => (indent === undefined ? text : `\n${text}`)).join(" ");
  return (
    /not ok/.test(lines) ||
    /\w/.test(lines.replace(/\b(echo|printf)\b[^;\n]*|\b(exit|return) 0|\b(true|else|then)\b/g, ""))
  );
}

function findCodeAfterExit(tokens: readonly Token[], from: number): TokenSpan | undefined {
  const [token, next] = [tokens[from], tokens[from + 1]];
  const quits = token?.text === "exit" && token.indent === 0 && (next?.text === "0" || next?.indent !== undefined);
  return quits ? { from, to: tokens.length } : undefined;
}

function alterCheck({ tokens }: LexedAssertion): LexedSourceEdit[] {
  const compared = tokens.find(
    (token, index) => token.kind === "number" && /^(==?|eq)$/.test(tokens[index - 1]?.text ?? ""),
  );
  const argument =
    tokens.every(({ text }) => !/^[[|>&]/.test(text)) && tokens.at(-2)?.text !== "-" ? tokens.at(-1) : undefined;
  const value = compared ?? (argument?.kind === "number" ? argument : undefined);
  if (value) return alterLiteral(value);
  const word = tokens.find(
    (token, index) =>
      /^\w/.test(token.text) &&
      /^(==?|!=)$/.test(tokens[index - 1]?.text ?? "") &&
      tokens[index - 1]?.end !== token.start,
  );
  return word ? [{ start: word.start, end: word.start, text: "zz" }] : [];
}
