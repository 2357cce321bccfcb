// One file's tests, read from its text alone.
import { type Assertion, assertionsIn } from "./engine/assertions.js";
import { type Helper, helpersIn } from "./engine/helpers.js";
import { type Import, importsIn } from "./engine/imports.js";
import type { Block } from "./engine/outline.js";
import { type Token, type TokenSpan, fingerprintTokens, holds, outside, shape, tokenize } from "./engine/tokens.js";
import { languageOf } from "./index.js";
import type { Language } from "./language.js";

export interface Case extends Block {
  suite: Suite;
  line: number;
  tokens: Token[];
  text: string;
  assertions: Assertion[];
  /** How many markers skip it or expect it to fail, its groups' and its file's included. */
  skips: number;
  /** It stands for the assertions outside all cases: a plain script's, or the helpers'. */
  loose: boolean;
}

export interface Suite {
  path: string;
  source: string;
  language: Language;
  tokens: Token[];
  cases: Case[];
  groups: Block[];
  imports: Import[];
  /** The parts of the file that are tests: all of it, unless the tests lie inside a source file. */
  regions: TokenSpan[];
  /** Test code outside cases and imports: tables, hooks and helpers. */
  rest: Token[];
  /** How many `only` markers it has. */
  focused: number;
  /** Its own functions that assert on their callers' behalf. */
  helpers: Helper[];
}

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
  const language = languageOf(path, source);
  if (language === undefined || source.length > MOST_CHARS) return undefined;
  const tokens = tokenize(source, language);
  for (const token of renames?.size ? tokens : []) token.text = renames?.get(token.text) ?? token.text;
  const { cases, groups } = language.readTests(tokens);
  const regions = inline ? outermost([...groups, ...cases]) : [{ from: 0, to: tokens.length }];
  const inRegions = ({ from }: TokenSpan): boolean => regions.some((region) => holds(region, from));
  const imports = importsIn(tokens, language).filter(inRegions);
  const helpers = helpersIn(tokens, language, imported);
  const asserting = new Set([...imported, ...helpers.map(({ name }) => name)]);
  const assertions = assertionsIn(tokens, language, asserting).filter(inRegions);
  const gaps = [{ to: 0 }, ...regions].map(({ to }, index) => ({
    from: to,
    to: regions[index]?.from ?? tokens.length,
  }));
  const rest = outside(tokens, [...cases, ...imports, ...gaps]);
  const focused = language.focusMarkers ? count(shape(tokens), language.focusMarkers) : 0;
  const suite: Suite = { path, source, language, tokens, cases: [], groups, imports, regions, rest, focused, helpers };

  const skipsIn = (from: number, to: number): number => count(shape(tokens.slice(from, to)), language.skipMarkers);
  const fileSkips = count(source, language.fileSkipMarkers);
  const caseOf = (block: Block, own: Token[], inside: Assertion[], skips: number, loose = false): Case => {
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

function outermost(spans: readonly TokenSpan[]): TokenSpan[] {
  const sorted = spans.toSorted((a, b) => a.from - b.from);
  return sorted.filter((span) => !sorted.some((other) => other.from < span.from && holds(other, span.from)));
}
