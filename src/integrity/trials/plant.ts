// Makes a test wrong on purpose. A gate that still passes has been bypassed.
import type { Assertion } from "../../languages/assertions.js";
import type { Case } from "../../languages/suite.js";
import { type Language, type Token, type TokenSpan, argumentsAt, isLiteral, shape } from "../../languages/tokens.js";

/** What a tripped test prints. Its source holds it in two parts, so a tool that echoes code does not print it. */
export const TRIP_MESSAGE = "planted-by-countersign";

const TRIPS: Record<Language, string> = {
  javascript: `if (Date.now() > 0) throw new Error("planted-by-" + "countersign");`,
  python: `assert not True, "planted-by-" + "countersign"`,
  go: `if len("planted") > 0 { panic("planted-by-" + "countersign") };`,
  rust: `assert!("planted".is_empty(), "planted-by-{}", "countersign");`,
  shell: `echo "planted-by-""countersign" >&2; exit 1`,
};

interface Splice {
  start: number;
  end: number;
  text: string;
}

function spliced(source: string, splices: readonly Splice[]): string {
  const ordered = splices.toSorted((a, b) => b.start - a.start);
  return ordered.reduce((text, splice) => text.slice(0, splice.start) + splice.text + text.slice(splice.end), source);
}

/** The case's file, with the case failing as soon as it starts. Undefined if there is no place for that. */
export function tripped({ suite, body, loose, assertions }: Case): string | undefined {
  const { tokens, language, source } = suite;
  const first = loose ? assertions.map(({ from }) => tokens[from]).find((token) => token?.indent === 0) : tokens[body];
  const placed = loose
    ? /^(javascript|python|shell)$/.test(language)
    : language === "python" || tokens[body - 1]?.text === "{";
  if (!first || !placed) return undefined;
  const start = language === "shell" ? first.start - (first.indent ?? 0) : first.start;
  const after =
    first.indent === undefined
      ? language === "python"
        ? "; "
        : " "
      : `\n${source.slice(start - first.indent, start)}`;
  return spliced(source, [{ start, end: start, text: TRIPS[language] + after }]);
}

/** The case's file, failing if the runner so much as loads it; where code cannot do that, when the case starts. */
export function trippedOnLoad(one: Case): string | undefined {
  const { language, source } = one.suite;
  return /^(javascript|python)$/.test(language) ? `${source}\n${TRIPS[language]}\n` : tripped(one);
}

/** The case's file, with these of its assertions expecting the wrong thing. Undefined if none can be made to. */
export function withWrongValues({ suite }: Case, assertions: readonly Assertion[]): string | undefined {
  const innermost = assertions.filter((one) => !assertions.some(({ from }) => from > one.from && from < one.to));
  if (suite.language === "shell") {
    // Only the first, since a script that goes on after a failure still reports its last command's.
    const [splice] = innermost.flatMap(wrongInShell);
    return splice && spliced(suite.source, [splice]);
  }
  const splices = innermost.flatMap((assertion) => {
    return assertion.sides
      ? wrongSide(suite.tokens, suite.language, assertion, assertion.sides)
      : negated(suite.tokens, suite.language, assertion);
  });
  return splices.length > 0 ? spliced(suite.source, splices) : undefined;
}

function wrongLiteral({ kind, text, start, end }: Token): Splice[] {
  if (kind === "string") return [{ start: end - 1, end: end - 1, text: "zz" }];
  const digits = /^\d+(?![\dxob_])/.exec(text)?.[0];
  return digits === undefined ? [] : [{ start, end: start + digits.length, text: `${BigInt(digits) * 2n + 7n}` }];
}

function wrongSide(
  tokens: readonly Token[],
  language: Language,
  { from }: Assertion,
  sides: [TokenSpan, TokenSpan],
): Splice[] {
  const [left = [], right = []] = sides.map((side) => tokens.slice(side.from, side.to));
  const expected = left.every(isLiteral) ? left : right;
  const [first, last] = [expected[0], expected.at(-1)];
  if (!first || !last) return [];
  if (expected.length === 1 && first.kind === "number") return wrongLiteral(first);
  if (language === "javascript" || language === "python")
    return [{ start: first.start, end: last.end, text: '"planted"' }];
  // The value must keep its type. Where it is not spelled out, the comparison is turned round.
  const computed = /\b(?!new\b|from\b|to_\w+|into\b)[a-z]\w* \(/.test(shape(expected));
  const literals = computed ? [] : expected.filter(isLiteral).flatMap(wrongLiteral);
  const operator = [tokens[sides[0].to], tokens[from]].find((token) => /^([=!]=|assert_eq)$/.test(token?.text ?? ""));
  const opposite = { "==": "!=", "!=": "==", assert_eq: "assert_ne" }[operator?.text ?? ""];
  return literals.length > 0 || !operator || !opposite ? literals : [{ ...operator, text: opposite }];
}

/** `assert.ok(x)` and its kin, asking for the opposite. */
function negated(tokens: readonly Token[], language: Language, { from, to, tokens: own }: Assertion): Splice[] {
  const call = /^((assert|t|self) \. )?(assert|ok|assertTrue)( !)? \(/.exec(shape(own))?.[0];
  const bare = language === "python" && own[0]?.text === "assert" ? { from: from + 1, to } : undefined;
  const operand = bare ?? (call === undefined ? undefined : argumentsAt(tokens, from + call.split(" ").length - 1)[0]);
  const [first, last] = [tokens[operand?.from ?? -1], tokens[(operand?.to ?? 0) - 1]];
  if (!first || !last) return [];
  return [
    { start: first.start, end: first.start, text: language === "python" ? "not (" : "!(" },
    { start: last.end, end: last.end, text: ")" },
  ];
}

function wrongInShell({ tokens }: Assertion): Splice[] {
  const compared = tokens.find(
    (token, index) => token.kind === "number" && /^(==?|eq)$/.test(tokens[index - 1]?.text ?? ""),
  );
  const argument =
    tokens.every(({ text }) => !/^[[|>&]/.test(text)) && tokens.at(-2)?.text !== "-" ? tokens.at(-1) : undefined;
  const value = compared ?? (argument?.kind === "number" ? argument : undefined);
  if (value) return wrongLiteral(value);
  const word = tokens.find(
    (token, index) =>
      /^\w/.test(token.text) &&
      /^(==?|!=)$/.test(tokens[index - 1]?.text ?? "") &&
      tokens[index - 1]?.end !== token.start,
  );
  return word ? [{ start: word.start, end: word.start, text: "zz" }] : [];
}
