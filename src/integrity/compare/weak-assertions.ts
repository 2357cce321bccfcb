// Recognises assertions that can fail, but hardly because a result is wrong.
import type { Assertion } from "../../languages/test-file.js";

const ONE_OF_SEVERAL = /\|\||\bor\b|&&/;
const NO_VALUE = /^(|null|nil|None|undefined)$/;
const TYPE_CHECK = /^(isinstance|callable|Array\.isArray)\(.*\)$/;
const SIZE = /\b(len|length|size|count)\b/i;
/** Zero is allowed, or in Go and the like a failure is reported only below zero. */
const ALLOWS_ZERO = /(>=|<) *0\b|(OrEqual|GreaterEqual)\w*\(.*\b0\)/;

/** Whether it asks only for one of several things, for a type, for any value at all, or for a size that is not negative. */
export function acceptsNearlyAnything({ kind, node, condition = node, expectedText }: Assertion): boolean {
  const { text } = condition;
  if (kind === "vague" && ONE_OF_SEVERAL.test(text)) return true;
  // That there is an error, or which kind it is, says enough.
  if (/\berr|Error\b|Exception\b/.test(text)) return false;
  if (kind === "above") return SIZE.test(text) && (expectedText.startsWith("-") || ALLOWS_ZERO.test(text));
  return kind === "type" || TYPE_CHECK.test(text) || (kind === "vague" && NO_VALUE.test(expectedText));
}
