// A table-driven test loses cases without losing an assertion.
import { count } from "../base/text/clip.js";
import { type Token, holds, listLiteralValues, outside, past, written } from "../languages/engine/tokens.js";
import type { Suite } from "../languages/suite.js";
import type { Finding } from "../model/findings.js";
import { denyTestChange } from "./rule.js";

/** The rows of tables: bracketed values, side by side, outside any assertion. */
function rowsOf({ tokens, cases, regions }: Suite): Token[][] {
  const plain = new Set(
    outside(
      tokens,
      cases.flatMap(({ assertions }) => assertions),
    ),
  );
  return tokens.flatMap((token, index) => {
    if (token.close === undefined || !plain.has(token) || !regions.some((region) => holds(region, index))) return [];
    const first = /^[[{]$/.test(tokens[index - 1]?.text ?? "");
    const later = tokens[index - 1]?.text === "," && /^[)\]}]$/.test(tokens[index - 2]?.text ?? "");
    const row = first || later ? tokens.slice(index, past(tokens, index)) : [];
    return listLiteralValues(row).length >= 2 ? [row] : [];
  });
}

export function lostRows(before: readonly Suite[], after: readonly Suite[], data: readonly string[]): Finding[] {
  const checksOf = (suites: readonly Suite[]): Token[][] =>
    suites.flatMap((suite) => [
      ...rowsOf(suite),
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
    const lost = rowsOf(suite).filter(
      (row) => !pools.some((pool) => listLiteralValues(row).every((value) => pool.has(value))),
    );
    if (lost.length === 0) return [];
    const expected = lost.map((row) => written(suite.source, row)).slice(0, 5);
    return denyTestChange(`A table of cases in ${suite.path} has lost ${count(lost.length, "row")}. Put it back.`, {
      expected: expected.join("\n"),
      actual: "no changed file holds these values any more",
      path: suite.path,
      line: lost[0]?.[0]?.line,
    });
  });
}
