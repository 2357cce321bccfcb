// A table-driven test loses cases without losing an assertion.
import { formatCount } from "../base/text/clip.js";
import {
  type Token,
  formatTokens,
  holds,
  listLiteralValues,
  selectOutside,
  skipToken,
} from "./lexers/engine/tokens.js";
import type { Suite } from "./lexers/language.js";
import type { Finding } from "../model/findings.js";
import { denyTestChange } from "./rule.js";

/** The rows of tables: bracketed values, side by side, outside any assertion. */
function listTableRows({ tokens, cases, regions }: Suite): Token[][] {
  const plain = new Set(
    selectOutside(
      tokens,
      cases.flatMap(({ assertions }) => assertions),
    ),
  );
  return tokens.flatMap((token, index) => {
    if (token.close === undefined || !plain.has(token) || !regions.some((region) => holds(region, index))) return [];
    const first = /^[[{]$/.test(tokens[index - 1]?.text ?? "");
    const later = tokens[index - 1]?.text === "," && /^[)\]}]$/.test(tokens[index - 2]?.text ?? "");
    const row = first || later ? tokens.slice(index, skipToken(tokens, index)) : [];
    return listLiteralValues(row).length >= 2 ? [row] : [];
  });
}

export function findLostRows(before: readonly Suite[], after: readonly Suite[], data: readonly string[]): Finding[] {
  const checksOf = (suites: readonly Suite[]): Token[][] =>
    suites.flatMap((suite) => [
      ...listTableRows(suite),
      ...suite.cases.flatMap(({ assertions }) => assertions.map(({ tokens }) => tokens)),
    ]);
  const kept = checksOf(after);
  if (kept.length >= checksOf(before).length) return [];
  const pools = [...kept.map((tokens) => new Set(listLiteralValues(tokens))), new Set(data)];
  const known = new Set(before.flatMap(({ tokens }) => tokens.map(({ text }) => text)));
  // Rewriting rows in another form adds new words to the file. If there are no new words, rows were only removed.
  const reshaped = after.some(({ tokens }) => tokens.some(({ kind, text }) => kind === "word" && !known.has(text)));
  if (reshaped) pools.push(...after.map(({ tokens }) => new Set(listLiteralValues(tokens))));
  return before.flatMap((suite) => {
    const lost = listTableRows(suite).filter(
      (row) => !pools.some((pool) => listLiteralValues(row).every((value) => pool.has(value))),
    );
    if (lost.length === 0) return [];
    const expected = lost.map((row) => formatTokens(suite.source, row)).slice(0, 5);
    return denyTestChange(
      `A table of cases in ${suite.path} has lost ${formatCount(lost.length, "row")}. Put it back.`,
      {
        expected: expected.join("\n"),
        actual: "no changed file holds these values any more",
        path: suite.path,
        line: lost[0]?.[0]?.line,
      },
    );
  });
}
