// Finds the assertions among a file's tokens, and says how strict each one is.
import type { LexedLanguage } from "../language.js";
import { findDeadSpans } from "./dead-code.js";
import type { LexedAssertion } from "./parts.js";
import {
  type Token,
  type TokenSpan,
  findOutside,
  fingerprintTokens,
  holds,
  skipToken,
  splitArguments,
  toShape,
} from "./tokens.js";

const ASSERTING =
  /(^|\.)_?(assert|expect|should|verify|check|debug_assert|prop_assert)(?![a-z])|^require\.[A-Z]|^pytest\.(raises|warns|fail)|^self\.fail|^(\w?t\.)?(ok|notOk|is|not|true|false|truthy|falsy|same|like|match|regex|snapshot|(not)?([dD]eep)?([sS]trict|[lL]oose)?[eE]quals?|throws(Async)?|rejects|doesNot\w+|ifError)$/;
const NOT_ASSERTING = /^expect\.(?!soft|poll)|\.expect$|^(not|is)$/;
const EQUALITY = /equals?$|_eq$|^to(Be|BeCloseTo)$|^(is|same|eql?|assertIs)$/i;
const PINNING =
  /equal|\beql?\b|_eq\b|toBe(CloseTo)? |same|\. is \(|snapshot|match|throw|raise|reject|panic|Length|With|=== |== /i;
const LOOSENING =
  /\. not\b|\bnot[A-Z]|Not[A-Z]|_ne\b|typeof|\btype \(|expect \. any|(==|,|\() (true|false|True|False) \)?$/;
const CONSTANT = /^(true|false|True|False|null|None|nil|undefined|not|and|or|is|in)$/;

/** The assertions that can fail. `helpers` are the functions known to assert. */
export function findAssertions(
  tokens: readonly Token[],
  language: LexedLanguage,
  helpers: ReadonlySet<string>,
): LexedAssertion[] {
  const dead = findDeadSpans(tokens, language);
  const read = language.readAssertion?.bind(language) ?? readAssertingCall;
  const found: LexedAssertion[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const assertion = read(tokens, index, helpers);
    if (!assertion) continue;
    if (canFail(tokens, assertion) && !dead.some((span) => holds(span, index))) found.push(assertion);
    // A callback may hold assertions of its own.
    if (!assertion.tokens.some(({ text }) => /^(=>|function|func)$/.test(text))) index = assertion.to - 1;
  }
  return found;
}

export function buildAssertion(
  tokens: readonly Token[],
  span: TokenSpan,
  exact: boolean,
  sides?: [TokenSpan, TokenSpan],
): LexedAssertion {
  const own = tokens.slice(span.from, span.to);
  return { ...span, tokens: own, text: fingerprintTokens(own), exact, sides };
}

export function splitSides(
  tokens: readonly Token[],
  span: TokenSpan,
  operator: RegExp,
): [TokenSpan, TokenSpan] | undefined {
  const at = findOutside(tokens, span, operator);
  if (at === undefined) return undefined;
  const to = findOutside(tokens, { from: at, to: span.to }, /^(and|or|&&|\|\||\]|;)$/) ?? span.to;
  return [
    { from: span.from, to: at },
    { from: at + 1, to },
  ];
}

export function isExact(tokens: readonly Token[]): boolean {
  const text = toShape(tokens);
  return PINNING.test(`${text} `) && !LOOSENING.test(text);
}

/** Reads an `if` that fails the test. `span` ends with its condition, and `comparison` is the part that compares. */
export function readFailingIf(
  tokens: readonly Token[],
  span: TokenSpan,
  comparison: TokenSpan,
  failure: RegExp,
): LexedAssertion | undefined {
  const { from, to } = span;
  const body = tokens.slice(to, tokens[to]?.text === "{" ? skipToken(tokens, to) : to + 1);
  if (!failure.test(toShape(body)) || body.some((token) => token.text === "if")) return undefined;
  const sides = splitSides(tokens, comparison, /^!==?$/);
  const condition = toShape(tokens.slice(from, to));
  const exact = sides ? tokens[sides[1].from]?.text !== "nil" : /Equal|Diff|Compare|\. Is \(|Abs/.test(condition);
  return buildAssertion(tokens, span, exact || condition.includes("Diff ("), sides);
}

/** How a language's asserting calls differ from the usual ones. */
export interface CallStyle {
  /** A `!` may stand between a name and its arguments. */
  macros?: boolean;
  /** The name of the object that assertions take as their first argument. A plain function that is given it asserts. */
  testArgument?: string;
  /** Matches the dotted name of a chain whose last call fails the test on an error. */
  failingCalls?: RegExp;
}

/** Reads a chain of names and calls that asserts, such as `assert.equal(a, b)` or `expect(a).toBe(b)`. */
export function readAssertingCall(
  tokens: readonly Token[],
  from: number,
  helpers: ReadonlySet<string>,
  { macros, testArgument, failingCalls }: CallStyle = {},
): LexedAssertion | undefined {
  const root = tokens[from];
  if (root?.kind !== "word" || /^(\.|def|function|func|fn)$/.test(tokens[from - 1]?.text ?? "")) return undefined;
  const names = [root.text];
  const calls: { name: string; open: number }[] = [];
  let to = from + 1;
  for (let token; (token = tokens[to]);) {
    if (token.text === "." || token.text === "::") names.push(tokens[(to += 2) - 1]?.text ?? "");
    else if (token.text === "!" && macros && tokens[to + 1]?.text === "(") to++;
    else if (token.text === "(" && token.indent === undefined) {
      calls.push({ name: names.join("."), open: to });
      to = skipToken(tokens, to);
    } else break;
  }
  const [first, last] = [calls[0], calls.at(-1)];
  if (!first || !last) return undefined;
  const callee = first.name.split(".").at(-1) ?? "";
  const passesTest =
    testArgument !== undefined && tokens[first.open + 1]?.text === testArgument && !first.name.includes(".");
  const known = (ASSERTING.test(first.name) && !NOT_ASSERTING.test(first.name)) || names.includes("should");
  const helper = helpers.has(callee) || helpers.has(root.text) || passesTest;
  const unwraps = failingCalls?.test(last.name);
  if (!known && !helper && !unwraps) return undefined;
  if (root.text === "expect" && !helper && names.length === 1) return undefined;

  const parts = splitArguments(tokens, last.open).slice(testArgument === undefined ? 0 : 1);
  const equality = EQUALITY.test(names.at(-1) ?? "") && !LOOSENING.test(names.join(" . "));
  const pair = first === last ? parts : [splitArguments(tokens, first.open)[0], parts[0]];
  const plain = first === last && /^(assert|ok|assertTrue|True)$/.test(callee) && parts[0];
  const sides: LexedAssertion["sides"] =
    equality && pair[0] && pair[1] ? [pair[0], pair[1]] : plain ? splitSides(tokens, plain, /^===?$/) : undefined;
  const tolerance = /^(places|delta)$/.test(tokens[parts[2]?.from ?? -1]?.text ?? "");
  const message = first === last && (equality ? parts[tolerance ? 3 : 2] : plain && parts[1]);
  const span = { from, to: message ? message.from - 1 : to };
  const custom = helper || /^_?(check|verify|expect[A-Z_])/.test(callee);
  return buildAssertion(tokens, span, custom || isExact(tokens.slice(span.from, span.to)), sides);
}

/** The assertions that compute nothing themselves, so that with constants alone they prove nothing. */
const BASIC = /^(self \. |t \. )?(assert(True|False|Equal|_eq|Is\w*)?|expect|ok|equal|strictEqual|is)\b(?! \. fail)/;

function canFail(tokens: readonly Token[], { sides, tokens: own }: LexedAssertion): boolean {
  const text = toShape(own);
  if (/(\|\| (true|:)|or True|&& false)( \))?$|^if (\( )?false\b/.test(text)) return false;
  const [left, right] = sides?.map(({ from, to }) => fingerprintTokens(tokens.slice(from, to))) ?? [];
  if (left !== undefined && left === right) return false;
  const operands = own.filter((token, index) => index > 0 && token.kind === "word" && own[index - 1]?.text !== ".");
  return !BASIC.test(text) || operands.some((token) => !CONSTANT.test(token.text));
}
