import { makePrintable, toOneLine } from "./escape.js";
import { stripCheckoutPath } from "./local-paths.js";

const COUNTED_PASSES =
  /\b\d+ (tests? )?pass(ed|ing)?\b|^\W*pass(ed)?:? \d+|^\W*tests?:? .*\d|\b\d+ (examples?|tests?|runs), \d+/i;
const PASSES = /^\W*(ok|pass(ed)?|success(ful)?)\b|\b(passed|succeeded|no (issues|errors|problems))\b/i;
const FAILURES = [/^\s*(not ok\b|FAIL(ED)?\b|--- FAIL|[✖✗×] )/, /error\b|\bfail(ed|ure|ing)\b|\bpanic/i];

function splitLines(output: string): string[] {
  return makePrintable(output)
    .split("\n")
    .map((line) => line.slice(0, 400))
    .filter((line) => line.trim() !== "");
}

/** Picks the most informative line of a passing command's output: a runner's count of passes, or else the last line. */
export function findPassingLine(output: string): string {
  const lines = splitLines(output);
  const line = lines.findLast((one) => COUNTED_PASSES.test(one)) ?? lines.findLast((one) => PASSES.test(one));
  return toOneLine(stripCheckoutPath(line ?? lines.at(-1) ?? ""), 100);
}

/** Picks the most informative line of a failing command's output: the first failure, or else the last line. */
export function findFailingLine(output: string): string {
  const lines = splitLines(output);
  const [line] = FAILURES.flatMap((pattern) => lines.find((one) => pattern.test(one)) ?? []);
  return toOneLine(stripCheckoutPath(line ?? lines.at(-1) ?? ""), 160);
}
