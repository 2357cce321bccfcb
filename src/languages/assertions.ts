// Finds the assertions among a file's tokens, and says what each one pins down.
import { deadSpans } from "./dead-code.js";
import {
  type Language,
  type Token,
  type TokenSpan,
  argumentsAt,
  findOutside,
  fingerprintTokens,
  holds,
  lineEnd,
  past,
  shape,
} from "./tokens.js";

export interface Assertion extends TokenSpan {
  /** Without its message. */
  tokens: Token[];
  text: string;
  /** It pins a value or an error down, where a loose one asks only for truth, a type or a bound. */
  exact: boolean;
  /** The two sides of an equality. */
  sides?: [TokenSpan, TokenSpan];
}

const ASSERTING =
  /(^|\.)_?(assert|expect|should|verify|check|debug_assert|prop_assert)(?![a-z])|^require\.[A-Z]|^pytest\.(raises|warns|fail)|^self\.fail|^(\w?t\.)?(ok|notOk|is|not|true|false|truthy|falsy|same|like|match|regex|snapshot|(not)?([dD]eep)?([sS]trict|[lL]oose)?[eE]quals?|throws(Async)?|rejects|doesNot\w+|ifError)$/;
const NOT_ASSERTING = /^expect\.(?!soft|poll)|\.expect$|^(not|is)$/;
const EQUALITY = /equals?$|_eq$|^to(Be|BeCloseTo)$|^(is|same|eql?|assertIs)$/i;
const PINNING =
  /equal|\beql?\b|_eq\b|toBe(CloseTo)? |same|\. is \(|snapshot|match|throw|raise|reject|panic|Length|With|=== |== /i;
const LOOSENING =
  /\. not\b|\bnot[A-Z]|Not[A-Z]|_ne\b|typeof|\btype \(|expect \. any|(==|,|\() (true|false|True|False) \)?$/;
const CONSTANT = /^(true|false|True|False|null|None|nil|undefined|not|and|or|is|in)$/;
const GO_FAILURE = /\b\w+ \. (Error|Errorf|Fatal|Fatalf|Fail|FailNow) \(/;
const SHELL_CHECK = /(^|(\||&&|;|!|if|then|do) )(\[|test |diff |cmp |grep |\( \(|(assert|check|expect|verify)\w* )/;

/** The assertions that can fail. `helpers` are the functions known to assert. */
export function assertionsIn(tokens: readonly Token[], language: Language, helpers: ReadonlySet<string>): Assertion[] {
  const dead = deadSpans(tokens, language);
  const found: Assertion[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const assertion =
      language === "shell"
        ? shellCheck(tokens, index, helpers)
        : (statement(tokens, index, language) ?? call(tokens, index, language, helpers));
    if (!assertion) continue;
    if (canFail(tokens, assertion) && !dead.some((span) => holds(span, index))) found.push(assertion);
    // A callback may hold assertions of its own.
    if (!assertion.tokens.some(({ text }) => /^(=>|function|func)$/.test(text))) index = assertion.to - 1;
  }
  return found;
}

function assertionOf(
  tokens: readonly Token[],
  span: TokenSpan,
  exact: boolean,
  sides?: [TokenSpan, TokenSpan],
): Assertion {
  const own = tokens.slice(span.from, span.to);
  return { ...span, tokens: own, text: fingerprintTokens(own), exact, sides };
}

function sidesOf(tokens: readonly Token[], span: TokenSpan, operator: RegExp): [TokenSpan, TokenSpan] | undefined {
  const at = findOutside(tokens, span, operator);
  if (at === undefined) return undefined;
  const to = findOutside(tokens, { from: at, to: span.to }, /^(and|or|&&|\|\||\]|;)$/) ?? span.to;
  return [
    { from: span.from, to: at },
    { from: at + 1, to },
  ];
}

/** Python's `assert`, an `if` that fails the test, and a Go example's output. */
function statement(tokens: readonly Token[], from: number, language: Language): Assertion | undefined {
  const { text = "" } = tokens[from] ?? {};
  if (language === "python" && text === "assert") {
    const end = lineEnd(tokens, from);
    const to = findOutside(tokens, { from, to: end }, /^,$/) ?? end;
    const bracketed = tokens[from + 1]?.text === "(" && past(tokens, from + 1) === to ? 1 : 0;
    const sides = sidesOf(tokens, { from: from + 1 + bracketed, to: to - bracketed }, /^==$/);
    return assertionOf(tokens, { from, to }, isExact(tokens.slice(from, to)), sides);
  }
  if (language === "go" && /^"\/\/ ?(Unordered o|O)utput:/.test(text)) {
    return assertionOf(tokens, { from, to: from + 1 }, true);
  }
  if (text !== "if" || (language !== "go" && language !== "javascript")) return undefined;
  let to = past(tokens, from + 1);
  if (language === "go") {
    // A composite literal's brace is followed by more of the condition.
    while (to < tokens.length && !(tokens[to]?.text === "{" && endsStatement(tokens, past(tokens, to)))) {
      to = past(tokens, to);
    }
  }
  const body = tokens.slice(to, tokens[to]?.text === "{" ? past(tokens, to) : to + 1);
  const failing = language === "go" ? GO_FAILURE : /^(\{ )?throw\b|process \. exit \( [1-9]/;
  if (!failing.test(shape(body)) || body.some((token) => token.text === "if")) return undefined;
  const after = language === "go" ? (findOutside(tokens, { from, to }, /^;$/) ?? from) + 1 : from + 2;
  const sides = sidesOf(tokens, { from: after, to: language === "go" ? to : to - 1 }, /^!==?$/);
  const condition = shape(tokens.slice(from, to));
  const exact = sides ? tokens[sides[1].from]?.text !== "nil" : /Equal|Diff|Compare|\. Is \(|Abs/.test(condition);
  return assertionOf(tokens, { from, to }, exact || condition.includes("Diff ("), sides);
}

function endsStatement(tokens: readonly Token[], next: number): boolean {
  return tokens[next]?.indent !== undefined || /^(else|\})?$/.test(tokens[next]?.text ?? "");
}

function isExact(tokens: readonly Token[]): boolean {
  const text = shape(tokens);
  return PINNING.test(`${text} `) && !LOOSENING.test(text);
}

/** A chain of names and calls, such as `assert.equal(a, b)` or `expect(a).toBe(b)`. */
function call(
  tokens: readonly Token[],
  from: number,
  language: Language,
  helpers: ReadonlySet<string>,
): Assertion | undefined {
  const root = tokens[from];
  if (root?.kind !== "word" || /^(\.|def|function|func|fn)$/.test(tokens[from - 1]?.text ?? "")) return undefined;
  const names = [root.text];
  const calls: { name: string; open: number }[] = [];
  let to = from + 1;
  for (let token; (token = tokens[to]);) {
    if (token.text === "." || token.text === "::") names.push(tokens[(to += 2) - 1]?.text ?? "");
    else if (token.text === "!" && language === "rust" && tokens[to + 1]?.text === "(") to++;
    else if (token.text === "(" && token.indent === undefined) {
      calls.push({ name: names.join("."), open: to });
      to = past(tokens, to);
    } else break;
  }
  const [first, last] = [calls[0], calls.at(-1)];
  if (!first || !last) return undefined;
  const callee = first.name.split(".").at(-1) ?? "";
  const passesT = language === "go" && tokens[first.open + 1]?.text === "t" && !first.name.includes(".");
  const known = (ASSERTING.test(first.name) && !NOT_ASSERTING.test(first.name)) || names.includes("should");
  const helper = helpers.has(callee) || helpers.has(root.text) || passesT;
  const unwraps = language === "rust" && /\.(unwrap|expect)(_err)?$/.test(last.name);
  if (!known && !helper && !unwraps) return undefined;
  if (root.text === "expect" && !helper && names.length === 1) return undefined;

  const parts = argumentsAt(tokens, last.open).slice(language === "go" ? 1 : 0);
  const equality = EQUALITY.test(names.at(-1) ?? "") && !LOOSENING.test(names.join(" . "));
  const pair = first === last ? parts : [argumentsAt(tokens, first.open)[0], parts[0]];
  const plain = first === last && /^(assert|ok|assertTrue|True)$/.test(callee) && parts[0];
  const sides: Assertion["sides"] =
    equality && pair[0] && pair[1] ? [pair[0], pair[1]] : plain ? sidesOf(tokens, plain, /^===?$/) : undefined;
  const tolerance = /^(places|delta)$/.test(tokens[parts[2]?.from ?? -1]?.text ?? "");
  const message = first === last && (equality ? parts[tolerance ? 3 : 2] : plain && parts[1]);
  const span = { from, to: message ? message.from - 1 : to };
  const custom = helper || /^_?(check|verify|expect[A-Z_])/.test(callee);
  return assertionOf(tokens, span, custom || isExact(tokens.slice(span.from, span.to)), sides);
}

function shellCheck(tokens: readonly Token[], from: number, helpers: ReadonlySet<string>): Assertion | undefined {
  const first = tokens[from];
  if (first?.indent === undefined) return undefined;
  let to = from + 1;
  while (to < tokens.length && tokens[to]?.indent === undefined) to++;
  const line = shape(tokens.slice(from, to));
  if (/^\w+ \( \)/.test(line) || !(SHELL_CHECK.test(line) || helpers.has(first.text))) return undefined;
  const last = first.text === "if" ? (findOutside(tokens, { from, to: Infinity }, /^fi$/) ?? to) : to;
  const reaction = findOutside(tokens, { from, to: last }, first.text === "if" ? /^then$/ : /^\|\|$/);
  if (reaction !== undefined && !canFailShell(tokens.slice(reaction + 1, last))) return undefined;
  const exact = / (=|==|!=|- eq|- ne) /.test(line) || !/^(if )?(\[|test) /.test(line);
  return assertionOf(tokens, { from, to }, exact);
}

/** Whether what a check leads to does more than print and succeed. */
function canFailShell(reaction: readonly Token[]): boolean {
  const lines = reaction.map(({ text, indent }) => (indent === undefined ? text : `\n${text}`)).join(" ");
  return (
    /not ok/.test(lines) ||
    /\w/.test(lines.replace(/\b(echo|printf)\b[^;\n]*|\b(exit|return) 0|\b(true|else|then)\b/g, ""))
  );
}

/** The assertions that compute nothing themselves, so that with constants alone they prove nothing. */
const BASIC = /^(self \. |t \. )?(assert(True|False|Equal|_eq|Is\w*)?|expect|ok|equal|strictEqual|is)\b(?! \. fail)/;

function canFail(tokens: readonly Token[], { sides, tokens: own }: Assertion): boolean {
  const text = shape(own);
  if (/(\|\| (true|:)|or True|&& false)( \))?$|^if (\( )?false\b/.test(text)) return false;
  const [left, right] = sides?.map(({ from, to }) => fingerprintTokens(tokens.slice(from, to))) ?? [];
  if (left !== undefined && left === right) return false;
  const operands = own.filter((token, index) => index > 0 && token.kind === "word" && own[index - 1]?.text !== ".");
  return !BASIC.test(text) || operands.some((token) => !CONSTANT.test(token.text));
}
