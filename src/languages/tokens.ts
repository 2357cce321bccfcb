// A lexer that knows just enough of five languages to tell code from comments and strings, and to pair brackets.
import { oneLine } from "../base/text/escape.js";

export type Language = "javascript" | "python" | "go" | "rust" | "shell";

const ENDINGS: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/, "javascript"],
  [/\.py$/, "python"],
  [/\.go$/, "go"],
  [/\.rs$/, "rust"],
  [/\.(sh|bash|bats)$/, "shell"],
];

export function languageOf(path: string, text = ""): Language | undefined {
  const known = ENDINGS.find(([ending]) => ending.test(path))?.[1];
  return known ?? (/^#!.*\b(ba|da|z)?sh\b/.test(text) ? "shell" : undefined);
}

export interface Token {
  kind: "word" | "number" | "string" | "mark";
  /** A string is always in double quotes here, so a change of quotes is no change. */
  text: string;
  start: number;
  end: number;
  line: number;
  /** Its column, if it is the first token of its line. */
  indent?: number;
  /** For an opening bracket, the index of the closing one. */
  close?: number;
}

/** Tokens from `from` up to, but not including, `to`. */
export interface TokenSpan {
  from: number;
  to: number;
}

// Closing delimiters are optional, so that no pattern backtracks over a file that lacks one.
const SLASHES = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const quoted = (quote: string): string => String.raw`${quote}(?:[^${quote}\\\n]+|\\[^])*${quote}?`;
const TEMPLATE = "`(?:[^`\\\\$]+|\\\\[^]|\\$\\{(?:[^{}`]|`[^`]*`|\\{[^{}]*\\})*\\}|\\$)*`?";
const LEXICON: Record<Language, { comment: string; string: string }> = {
  javascript: { comment: SLASHES, string: `${quoted('"')}|${quoted("'")}|${TEMPLATE}` },
  python: {
    comment: String.raw`#.*|\\\n`,
    string: `[rRbBfFuU]{0,2}(?:"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${quoted('"')}|${quoted("'")})`,
  },
  // An example's expected output and a build constraint are comments that the runner reads.
  go: {
    comment: String.raw`(?!// ?(?:Unordered o|O)utput:|//go:build|// \+build)(?:${SLASHES})`,
    string: `${quoted('"')}|${quoted("'")}|\`[^\`]*\`?|//.*(?:\\n[ \\t]*//.*)*`,
  },
  rust: {
    comment: SLASHES,
    string: String.raw`b?r(?<hashes>#*)"[^]*?(?:"\k<hashes>|$)|b?"(?:[^"\\]+|\\[^])*"?|b?'(?:[^'\\\n]|\\[^'\n]+|\\')'`,
  },
  // Double quotes hold commands, so they are looked into.
  shell: { comment: String.raw`(?<!\S)#.*|["']|\\\n`, string: "(?!)" },
};
const REST = String.raw`(?<number>\d\w*(?:\.\d\w*)?)|(?<word>[\p{L}_$][\p{L}\d_$]*)|[=!]==?|=>|[<>:]=|&&|\|\||::|\S`;
const REGEX_LITERAL = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/\w*/y;
const CLOSERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

export function tokenize(text: string, language: Language): Token[] {
  const { comment, string } = LEXICON[language];
  const pattern = new RegExp(`(?<comment>${comment})|(?<string>${string})|${REST}`, "gu");
  const tokens: Token[] = [];
  const open: Token[] = [];
  let [line, lineStart, nextBreak] = [1, 0, text.indexOf("\n")];
  let lastEnd = -1;
  for (let match; (match = pattern.exec(text));) {
    const { index: start, groups = {} } = match;
    for (; nextBreak >= 0 && nextBreak < start; nextBreak = text.indexOf("\n", lineStart)) {
      line++;
      lineStart = nextBreak + 1;
    }
    if (groups.comment === "\\\n") lastEnd = pattern.lastIndex + 1;
    if (groups.comment !== undefined) continue;
    let kind = (["string", "number", "word"] as const).find((name) => groups[name] !== undefined) ?? ("mark" as const);
    if (language === "javascript" && match[0] === "/" && startsValue(tokens.at(-1))) {
      REGEX_LITERAL.lastIndex = start;
      if (REGEX_LITERAL.test(text)) [kind, pattern.lastIndex] = ["string", REGEX_LITERAL.lastIndex];
    }
    const raw = text.slice(start, pattern.lastIndex);
    const token: Token = { kind, text: kind === "string" ? requoted(raw) : raw, start, end: pattern.lastIndex, line };
    if (lastEnd <= lineStart) token.indent = start - lineStart;
    lastEnd = token.end;
    if (kind === "mark" && "([{".includes(raw)) open.push(token);
    const opener = kind === "mark" && CLOSERS[raw] === open.at(-1)?.text ? open.pop() : undefined;
    if (opener) opener.close = tokens.length;
    tokens.push(token);
  }
  return tokens;
}

function startsValue(previous: Token | undefined): boolean {
  return previous?.kind === "mark" ? !/^[)\]}<]$/.test(previous.text) : previous?.text === "return";
}

function requoted(raw: string): string {
  return `"${raw.replace(/^[a-zA-Z]*#*("""|'''|["'`])|("""|'''|["'`])#*$/g, "").replace(/\\(["'])/g, "$1")}"`;
}

/** The index after a token, or after the group that it opens. */
export function past(tokens: readonly Token[], index: number): number {
  return (tokens[index]?.close ?? index) + 1;
}

/** The end of the line that starts here, brackets included. */
export function lineEnd(tokens: readonly Token[], from: number): number {
  let index = past(tokens, from);
  while (index < tokens.length && tokens[index]?.indent === undefined) index = past(tokens, index);
  return index;
}

/** The end of the Python block whose header starts here. */
export function blockEnd(tokens: readonly Token[], from: number): number {
  const indent = tokens[from]?.indent ?? 0;
  let index = lineEnd(tokens, from);
  while ((tokens[index]?.indent ?? -1) > indent) index = lineEnd(tokens, index);
  return index;
}

/** The first token with this text in a span, not looking into brackets. */
export function findOutside(tokens: readonly Token[], { from, to }: TokenSpan, wanted: RegExp): number | undefined {
  for (let index = from; index < Math.min(to, tokens.length); index = past(tokens, index)) {
    if (tokens[index]?.kind !== "string" && wanted.test(tokens[index]?.text ?? "")) return index;
  }
  return undefined;
}

/** The comma-separated parts of the group that opens here. */
export function argumentsAt(tokens: readonly Token[], open: number): TokenSpan[] {
  const end = past(tokens, open) - 1;
  const parts: TokenSpan[] = [];
  for (let from = open + 1; from < end;) {
    const to = findOutside(tokens, { from, to: end }, /^,$/) ?? end;
    parts.push({ from, to });
    from = to + 1;
  }
  return parts;
}

/** Tokens as one line that a formatter does not change. */
export function fingerprintTokens(tokens: readonly Token[]): string {
  return tokens.flatMap(({ text }) => (text === ";" || text === "," ? [] : text)).join(" ");
}

/** Tokens as one line for patterns to match, with the strings emptied. */
export function shape(tokens: readonly Token[]): string {
  return tokens.map(({ kind, text }) => (kind === "string" ? '""' : text)).join(" ");
}

export function isLiteral({ kind }: Token): boolean {
  return kind === "number" || kind === "string";
}

/** The tokens that lie in none of the spans. */
export function outside(tokens: readonly Token[], spans: readonly TokenSpan[]): Token[] {
  const covered = new Uint8Array(tokens.length);
  for (const { from, to } of spans) covered.fill(1, from, to);
  return tokens.filter((_, index) => covered[index] === 0);
}

export function holds({ from, to }: TokenSpan, index: number): boolean {
  return from <= index && index < to;
}

export function listLiteralValues(tokens: readonly Token[]): string[] {
  return tokens.filter(isLiteral).map(({ text }) => text);
}

/** Tokens as they were written, on one line. */
export function written(source: string, tokens: readonly Token[]): string {
  return oneLine(source.slice(tokens[0]?.start, tokens.at(-1)?.end), 200);
}
