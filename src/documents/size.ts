import { LIMITS } from "../base/limits.js";
import { refuse } from "./problems.js";

export const MOST_TOKENS = LIMITS.documentTokens.toLocaleString("en");

/** Parsing takes hundreds of bytes for each token. This count takes none, and stops at the limit. */
export function requireFewTokens(file: string, text: string, listTokens: (text: string) => Iterator<unknown>): void {
  if (text.length <= LIMITS.documentTokens) return;
  const tokens = listTokens(text);
  for (let count = 0; !tokens.next().done; count++) {
    if (count === LIMITS.documentTokens)
      refuse(file, `this has more than ${MOST_TOKENS} keys, values, signs and spaces. Split it, or shorten its lists.`);
  }
}
