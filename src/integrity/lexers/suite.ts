// One file's tests, read from its text alone.
import { findAssertions } from "./engine/assertions.js";
import { findHelpers } from "./engine/helpers.js";
import { findImports } from "./engine/imports.js";
import type { Block } from "./engine/outline.js";
import type { LexedAssertion } from "./engine/parts.js";
import {
  type Token,
  type TokenSpan,
  fingerprintTokens,
  holds,
  selectOutside,
  toShape,
  tokenize,
} from "./engine/tokens.js";
import { findLexer } from "./index.js";
import type { Case, Suite } from "./language.js";

export interface SuiteOptions {
  /** The tests lie inside a source file. */
  inline?: boolean;
  /** Words to read as other words. */
  renames?: ReadonlyMap<string, string>;
  /** Functions of other files that assert. */
  imported?: readonly string[];
}

const MOST_CHARS = 1 << 20;

const count = (text: string, pattern: RegExp | undefined): number => (pattern && text.match(pattern)?.length) ?? 0;

/** Undefined for a file in no known language, or too large to be written by hand. */
export function readSuite(
  path: string,
  source: string,
  { inline, renames, imported = [] }: SuiteOptions = {},
): Suite | undefined {
  const language = findLexer(path, source);
  if (language === undefined || source.length > MOST_CHARS) return undefined;
  const tokens = tokenize(source, language);
  for (const token of renames?.size ? tokens : []) token.text = renames?.get(token.text) ?? token.text;
  const { cases, groups } = language.readTests(tokens);
  const regions = inline ? selectOutermost([...groups, ...cases]) : [{ from: 0, to: tokens.length }];
  const inRegions = ({ from }: TokenSpan): boolean => regions.some((region) => holds(region, from));
  const imports = findImports(tokens, language).filter(inRegions);
  const helpers = findHelpers(tokens, language, imported);
  const asserting = new Set([...imported, ...helpers.map(({ name }) => name)]);
  const assertions = findAssertions(tokens, language, asserting).filter(inRegions);
  const gaps = [{ to: 0 }, ...regions].map(({ to }, index) => ({
    from: to,
    to: regions[index]?.from ?? tokens.length,
  }));
  const rest = selectOutside(tokens, [...cases, ...imports, ...gaps]);
  const focused = language.focusMarkers ? count(toShape(tokens), language.focusMarkers) : 0;
  const suite: Suite = { path, source, language, tokens, cases: [], groups, imports, regions, rest, focused, helpers };

  const skipsIn = (from: number, to: number): number => count(toShape(tokens.slice(from, to)), language.skipMarkers);
  const fileSkips = count(source, language.fileSkipMarkers);
  const caseOf = (block: Block, own: Token[], inside: LexedAssertion[], skips: number, loose = false): Case => {
    const line = tokens[block.from]?.line ?? 1;
    return { ...block, suite, line, tokens: own, text: fingerprintTokens(own), assertions: inside, skips, loose };
  };
  const groupsOf = (block: Block): Block[] => groups.filter((group) => holds(group, block.from));
  const fullName = (block: Block): string => `${groupsOf(block).at(-1)?.from} ${block.name}`;
  const lastOfName = new Map(cases.map((block) => [fullName(block), block]));
  for (const block of cases) {
    const around = groupsOf(block);
    const hidden = Number(language.laterTestReplacesEarlier === true && lastOfName.get(fullName(block)) !== block);
    const skips = around.reduce((sum, { from, body }) => sum + skipsIn(from, body), skipsIn(block.from, block.to));
    const inside = assertions.filter(({ from }) => holds(block, from));
    suite.cases.push(caseOf(block, tokens.slice(block.from, block.to), inside, skips + fileSkips + hidden));
  }
  const stray = assertions.filter(({ from }) => !cases.some((block) => holds(block, from)));
  if (stray[0]) {
    const { from } = stray[0];
    suite.cases.push(caseOf({ name: path, from, to: tokens.length, body: from }, rest, stray, fileSkips, true));
  }
  return suite;
}

function selectOutermost(spans: readonly TokenSpan[]): TokenSpan[] {
  const sorted = spans.toSorted((a, b) => a.from - b.from);
  return sorted.filter((span) => !sorted.some((other) => other.from < span.from && holds(other, span.from)));
}
