// What the words beside a command say about its outcome.

export type Expectation = "unsaid" | "pass" | "fail" | "mixed" | "output";

const NOT_FAILING =
  /\b(?:no|0|zero|without|not|free of)(?: [\w/-]+){0,3}? (?:errors?|fail\w*)|(?:previously|formerly)[ -]failing|\b(?:failing|failed|red)(?: [\w-]+){0,6} now (?:pass|succeed|green)|no longer fails?|errors?[- ]free|(?:无|没有)[^，。]{0,6}(?:错误|报错|失败)|エラーなし/gi;
const FAILING =
  /\bfail|\bred\b|\berrors?\b|Error\b|non-?zero|cannot (?:find|resolve|import)|not (?:defined|compile)|undefined:|\bexits?(?: with)?(?: code| status)? [1-9]|失败|失敗|报错|실패|\bfalla|\bfalha|échec|échou|fehlschl/i;
const PASSING =
  /\bpass|\bgreen\b|succe|\bok\b|\bclean|\bcompiles|\bcompletes|\bbuilds\b|\bexits?(?: with)?(?: code| status)? 0|NO_FAILURE|通过|通過|成功|통과|\bpasa/i;

/** What a note such as "FAIL, the module is missing" says about a command. */
export function readExpectation(note: string): Expectation {
  const text = note.slice(0, 600).replace(NOT_FAILING, " NO_FAILURE ");
  const [fail, pass] = [text.search(FAILING), text.search(PASSING)];
  if (fail >= 0 && (pass < 0 || fail < pass)) return "fail";
  if (fail >= 0 && /\b(?:except|pre-?existing|still|but|known|may)\b/i.test(text)) return "mixed";
  if (pass >= 0) return "pass";
  return /[\p{L}\p{N}]/u.test(text) ? "output" : "unsaid";
}

/**
 * Matches the ways to say that the command itself fails. "The error paths" or "failed requests" only name what it
 * tests.
 */
const SAYS_IT_FAILS = new RegExp(
  [
    String.raw`^\W*(?:(?:is|are|still|now|currently|all|both) )*(?:fails?\b|\w+Error\b)`,
    String.raw`^\W*(?:(?:is|are|stays|compile|type|import) )?(?:fail\w+|red|errors?)\b(?![ -]\p{L})`,
    String.raw`^\W*(?:(?:is|are|stays) )?(?:fail\w+|red|errors?) (?:with|on|because|as|until|at|out|for|before|first|since|phase|expected)\b`,
    String.raw`\b(?:should|must|will|to|it|they|tests?|build|still|currently)(?: (?:be|is|are|still|now))* (?:fail|red\b|error)`,
    String.raw`(?:\b(?:expect\w*|shows?|gives?|reports?|prints?|throws?|raises?|confirm\w*)\b.{0,30}|[1-9] )(?:fail|red\b|error)`,
    String.raw`non-?zero|cannot |not (?:defined|compile)|\bexits?\b|失败|失敗|报错|실패|\bfalla|\bfalha|échec|échou|fehlschl`,
  ].join("|"),
  "iu",
);

/** What a remark beside a command says about it. Unlike an `Expected:` line, a remark may be about anything. */
export function readExpectationInRemark(remark: string): Expectation {
  const expected = readExpectation(remark);
  const text = remark.slice(0, 600);
  if (expected !== "fail" || SAYS_IT_FAILS.test(text) || /\b(?:FAIL|RED\b)/.test(text)) return expected;
  return PASSING.test(text) ? "pass" : "output";
}
