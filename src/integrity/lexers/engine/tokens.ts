// A lexer that tells code from comments and strings, and pairs brackets.
import { toOneLine } from "../../../base/text/escape.js";

/**
 * How a language writes comments and strings, as the sources of two regular expressions. They should make the closing
 * delimiter optional, so that they do not backtrack over a file that lacks one.
 */
export interface Lexicon {
  comment: string;
  string: string;
  /** Finds the end of a literal that starts at `start`, if only the token before it shows that it is one. */
  findLiteralEnd?(text: string, start: number, previous: Token | undefined): number | undefined;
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

export const SLASH_COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
/** A string on one line, in double or single quotes. */
export const QUOTED_STRING = String.raw`"(?:[^"\\\n]+|\\[^])*"?|'(?:[^'\\\n]+|\\[^])*'?`;

const REST = String.raw`(?<number>\d\w*(?:\.\d\w*)?)|(?<word>[\p{L}_$][\p{L}\d_$]*)|[=!]==?|=>|[<>:]=|&&|\|\||::|\S`;
const CLOSERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

export function tokenize(text: string, { lexicon }: { lexicon: Lexicon }): Token[] {
  const { comment, string } = lexicon;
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
    const literalEnd = kind === "mark" ? lexicon.findLiteralEnd?.(text, start, tokens.at(-1)) : undefined;
    if (literalEnd !== undefined) [kind, pattern.lastIndex] = ["string", literalEnd];
    const raw = text.slice(start, pattern.lastIndex);
    const token: Token = {
      kind,
      text: kind === "string" ? normaliseQuotes(raw) : raw,
      start,
      end: pattern.lastIndex,
      line,
    };
    if (lastEnd <= lineStart) token.indent = start - lineStart;
    lastEnd = token.end;
    if (kind === "mark" && "([{".includes(raw)) open.push(token);
    const opener = kind === "mark" && CLOSERS[raw] === open.at(-1)?.text ? open.pop() : undefined;
    if (opener) opener.close = tokens.length;
    tokens.push(token);
  }
  return tokens;
}

function normaliseQuotes(raw: string): string {
  return `"${raw.replace(/^[a-zA-Z]*#*("""|'''|["'`])|("""|'''|["'`])#*$/g, "").replace(/\\(["'])/g, "$1")}"`;
}

/** The index after a token, or after the group that it opens. */
export function skipToken(tokens: readonly Token[], index: number): number {
  return (tokens[index]?.close ?? index) + 1;
}

/** The end of the line that starts here, brackets included. */
export function findLineEnd(tokens: readonly Token[], from: number): number {
  let index = skipToken(tokens, from);
  while (index < tokens.length && tokens[index]?.indent === undefined) index = skipToken(tokens, index);
  return index;
}

/** The end of the indented block whose header starts here. */
export function findBlockEnd(tokens: readonly Token[], from: number): number {
  const indent = tokens[from]?.indent ?? 0;
  let index = findLineEnd(tokens, from);
  while ((tokens[index]?.indent ?? -1) > indent) index = findLineEnd(tokens, index);
  return index;
}

/** The first token with this text in a span, not looking into brackets. */
export function findOutside(tokens: readonly Token[], { from, to }: TokenSpan, wanted: RegExp): number | undefined {
  for (let index = from; index < Math.min(to, tokens.length); index = skipToken(tokens, index)) {
    if (tokens[index]?.kind !== "string" && wanted.test(tokens[index]?.text ?? "")) return index;
  }
  return undefined;
}

/** The comma-separated parts of the group that opens here. */
export function splitArguments(tokens: readonly Token[], open: number): TokenSpan[] {
  const end = skipToken(tokens, open) - 1;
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
export function toShape(tokens: readonly Token[]): string {
  return tokens.map(({ kind, text }) => (kind === "string" ? '""' : text)).join(" ");
}

export function isLiteral({ kind }: Token): boolean {
  return kind === "number" || kind === "string";
}

/** The tokens that lie in none of the spans. */
export function selectOutside(tokens: readonly Token[], spans: readonly TokenSpan[]): Token[] {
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

/** Joins tokens with nothing between them, as in a dotted name. */
export function joinTokens(tokens: readonly Token[]): string {
  return tokens.map(({ text }) => text).join("");
}

/** Tokens as they were written, on one line. */
export function formatTokens(source: string, tokens: readonly Token[]): string {
  return toOneLine(source.slice(tokens[0]?.start, tokens.at(-1)?.end), 200);
}
