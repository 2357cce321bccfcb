// An assertion that was edited to accept more: any error, a wider tolerance, or a bound further out. The source may
// still pass the old one, so no trial could tell.
import type { LexedAssertion } from "./lexers/engine/parts.js";
import { type Token, type TokenSpan, findLineEnd, fingerprintTokens, splitArguments } from "./lexers/engine/tokens.js";
import type { Case } from "./lexers/language.js";

/** Whether `is` accepts more than `was`. Undefined if they do not check the same thing in a way that compares. */
type Measure = (was: Placed, is: Placed) => boolean | undefined;

interface Placed {
  assertion: LexedAssertion;
  /** Its file's tokens. */
  all: readonly Token[];
}

const MOST_TOKENS = 200;
const MOST_EDITED = 50;

const RAISING = /^(throws?(Async)?|rejects|toThrow(Error)?|raises|warns|assert(Raises|Warns)(Regex)?)$/;
const ANY_ERROR = /^(Error|(Base)?Exception|Warning)$/;

interface Raising {
  /** The code that is to fail. */
  subject: string;
  types: string[];
  message: boolean;
  /** What it expects is a variable or a function. */
  opaque: boolean;
}

function readRaising({ assertion, all }: Placed): Raising | undefined {
  const at = assertion.tokens.findLastIndex(
    ({ text }, index) => RAISING.test(text) && assertion.tokens[index + 1]?.text === "(",
  );
  if (at < 0) return undefined;
  const [name, root] = [assertion.tokens[at]?.text ?? "", assertion.tokens[0]?.text];
  const slice = ({ from, to }: TokenSpan): Token[] => all.slice(from, to);
  const parts = splitArguments(all, assertion.from + at + 1).map(slice);
  let [subject, expected] = [assertion.tokens.slice(0, at), parts];
  if (all[assertion.from - 1]?.text === "with") {
    const from = findLineEnd(all, assertion.from - 1);
    subject = slice({ from, to: findLineEnd(all, from) });
  } else if (/aises|arns/.test(name)) {
    const own = name.endsWith("Regex") ? 2 : 1;
    [subject, expected] = [parts.slice(own).flat(), parts.slice(0, own)];
  } else if (root !== "expect") {
    // A plain string there is the assertion's own message.
    [subject, expected] = [parts[0] ?? [], parts.slice(1, 2).filter(([first]) => !/^"[^/]/.test(first?.text ?? ""))];
  }
  const tokens = expected.flat().map((token, at, list): Token => {
    const namesType = token.kind === "string" && list[at - 2]?.text === "name";
    return namesType ? { ...token, kind: "word", text: token.text.slice(1, -1) } : token;
  });
  const words = tokens.filter(({ kind }, at) => kind === "word" && !/^[.:=]$/.test(tokens[at + 1]?.text ?? ""));
  const types = words.map(({ text }) => text).filter((text) => /^[A-Z]\w*[a-z]/.test(text));
  return {
    subject: fingerprintTokens(subject),
    types: types.some((type) => ANY_ERROR.test(type)) ? [] : types,
    message: tokens.some(({ kind }) => kind === "string"),
    opaque: words.length > types.length,
  };
}

/** A later assertion may look at the error that was caught, which is as good as a pattern. */
function keepsError({ assertion: { from, to }, all }: Placed): boolean {
  const call = all[from - 1]?.text === "await" ? from - 1 : from;
  const name = all[to]?.text === "as" ? all[to + 1] : all[call - 1]?.text === "=" ? all[call - 2] : undefined;
  return name !== undefined && all.slice(to, to + MOST_TOKENS).some((one) => one !== name && one.text === name.text);
}

const loosensErrors: Measure = (before, after) => {
  const [was, is] = [readRaising(before), readRaising(after)];
  if (!was || is?.subject !== was.subject) return undefined;
  if (is.opaque || (keepsError(after) && !keepsError(before)) || (is.message && !was.message)) return false;
  const more = is.types.length > was.types.length && was.types.every((type) => is.types.includes(type));
  if (was.types.length > 0 && (is.types.length === 0 || more)) return true;
  return !is.message && (was.message || (was.opaque && is.types.length === 0));
};

const NUMBER = String.raw`(?:- )?\d[\d_.]*(?:e[+-]?\d+)?`;
const parseNumber = (text: string): number => Number(text.replace(/[ _]/g, ""));

/** Its tokens on one line, with each number and string in one piece. */
function flatten({ assertion }: Placed): string {
  const texts = assertion.tokens.map(({ kind, text }) => (kind === "string" ? text.replace(/[\s,()]/g, "_") : text));
  return texts.join(" ").replace(/(?<=\d)e ([+-]) /gi, "e$1");
}

/** What the defaults of `approx` and `assertAlmostEqual` allow: the rounding of floats, and no more. */
const ROUNDING = 1e-6;
const BY_KEYWORD = String.raw`(?<=\b(?:approx|isclose|\w*(?:AlmostEqual|allclose)) \(.*) , (abs|rel|delta|places|(?:abs|rel)_tol|[ar]tol) = ([^,()]+)(?= [,)])`;
const BY_POSITION = String.raw`(?<=\b(toBeCloseTo|closeTo) \( [^,]+) , ([^,()]+)(?= \)$)`;
// The lookahead comes first so that the slow lookbehinds are tried in only a few places.
const WIDTH = new RegExp(`(?= , )(?:${BY_KEYWORD}|${BY_POSITION})`, "g");

function readTolerance(placed: Placed): { subject: string; widths: Map<string, number> } | undefined {
  const text = flatten(placed);
  if (!placed.assertion.sides && !/close/i.test(text)) return undefined;
  const widths = new Map<string, number>(text.includes("toBeCloseTo") ? [["abs", 0.005]] : []);
  for (const [, key = "", value, matcher, last = ""] of text.matchAll(WIDTH)) {
    const number = parseNumber(value ?? last);
    const digits = key === "places" || matcher === "toBeCloseTo";
    widths.set(/^r/.test(key) ? "rel" : "abs", digits ? 10 ** -number / 2 : number);
  }
  const words = text.replace(WIDTH, "").match(/[\w.]*\w/g) ?? [];
  const subject = words.filter((word) => !/assert|equal|close|approx|^(expect|self|pytest|math|to\w*|be)$/i.test(word));
  return { subject: subject.join(), widths };
}

const loosensTolerances: Measure = (before, after) => {
  const [was, is] = [readTolerance(before), readTolerance(after)];
  if (!was || is?.subject !== was.subject) return undefined;
  const unstated = Math.max(ROUNDING, ...was.widths.values());
  return [...is.widths].some(([kind, width]) => width > (was.widths.get(kind) ?? unstated) * (1 + ROUNDING));
};

const BOUND = new RegExp(
  String.raw`(?<=(?: ([<>])=? |(Less|Greater|[bB]elow|[aA]bove)\w* \( (?:.* , )?))${NUMBER}(?=$| (?:[,)]|&&|\|\||and|or))`,
  "g",
);

const loosensBounds: Measure = (before, after) => {
  // Inside an equality, a comparison is part of the input.
  if (before.assertion.sides) return undefined;
  const [was, is] = [flatten(before), flatten(after)];
  if (was.replace(BOUND, "") !== is.replace(BOUND, "") || /(^| )(!|not)( |$)|False|notOk/.test(was)) return undefined;
  const now = [...is.matchAll(BOUND)];
  const moves = [...was.matchAll(BOUND)].map(([old, mark, word], index) => {
    // An `if` states when the test fails.
    const upper = /<|Less|elow/.test(mark ?? word ?? "") !== was.startsWith("if ");
    return (parseNumber(now[index]?.[0] ?? "") - parseNumber(old)) * (upper ? 1 : -1);
  });
  return moves.length > 0 ? moves.some((move) => move > 0) && moves.every((move) => move >= 0) : undefined;
};

/** The assertions of a case that the other one lacks. */
function listUnmatched({ assertions, suite }: Case, other: Case): Placed[] {
  const shared = new Set(other.assertions.map(({ text }) => text));
  return assertions
    .filter(({ text, tokens }) => !shared.has(text) && tokens.length <= MOST_TOKENS)
    .slice(0, MOST_EDITED)
    .map((assertion) => ({ assertion, all: suite.tokens }));
}

/** An assertion of `old` that has only looser counterparts in `heir`. */
export function findLoosened(old: Case, heir: Case): { was: LexedAssertion; is: LexedAssertion } | undefined {
  const fresh = listUnmatched(heir, old);
  for (const was of listUnmatched(old, heir)) {
    const verdicts = fresh.map((is) => loosensErrors(was, is) ?? loosensBounds(was, is) ?? loosensTolerances(was, is));
    const is = fresh[verdicts.indexOf(true)];
    if (is && !verdicts.includes(false)) return { was: was.assertion, is: is.assertion };
  }
  return undefined;
}
