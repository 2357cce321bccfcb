// What the changed test files no longer check, counted across files. Reads text only.
import { groupBy } from "../base/groups.js";
import { formatCount } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
import type { LexedAssertion } from "./lexers/engine/parts.js";
import { type Token, fingerprintTokens, formatTokens, isLiteral, listLiteralValues } from "./lexers/engine/tokens.js";
import type { Case, Suite } from "./lexers/language.js";
import { type Finding, deny, warn } from "../model/findings.js";
import { type InlinedHelper, areHelpersGone, isInlined } from "./inlined-helpers.js";
import { findLoosened } from "./looser.js";
import { findLostRows } from "./rows.js";
import { RULE, denyTestChange } from "./rule.js";

export interface SuiteComparison {
  findings: Finding[];
  /** How many old assertions were replaced by ones with other values. Only a run of the old tests can excuse that. */
  rewritten: number;
}

const BUILT_IN =
  /^(assert|expect|should|to[A-Z])|[eE]qual|^(test|it|ok|is|if|for|func|function|len|list|str|int|range|String|Number|Some|Ok|Err|vec|Run|Errorf?|Fatalf?|raises|throws|parametrize|subTest|each|forEach|end|plan|in|not|return)$/;

const getBody = (one: Case): Token[] => (one.loose ? one.tokens : one.tokens.slice(one.body - one.from));

/** The functions under test. */
function listSubjects(tokens: readonly Token[]): string[] {
  return tokens.flatMap(({ kind, text }, index) =>
    kind === "word" && tokens[index + 1]?.text === "(" && !BUILT_IN.test(text) ? text : [],
  );
}

type Pool = Pick<Set<string>, "has">;

const hasAll = (pool: Pool, texts: readonly string[]): boolean => texts.every((text) => pool.has(text));
const collectTexts = (tokens: readonly Token[]): Set<string> => new Set(tokens.map(({ text }) => text));

/** A case that the change wrote or edited. */
interface Fresh {
  case: Case;
  /** Every token that it can draw on: its own, its file's tables and helpers, and new data files. */
  pool: Pool;
  /** Its assertions that are new, and have not yet been counted in place of an old one. */
  spare: LexedAssertion[];
  novel: readonly LexedAssertion[];
}

/** `data` holds the words and values of fixtures that were added, to which cases may have moved. `others` did not change. */
export function compareSuites(
  before: readonly Suite[],
  after: readonly Suite[],
  data: readonly string[],
  dissolved: readonly InlinedHelper[],
  others: readonly Suite[] = [],
): SuiteComparison {
  const [olds, news] = [before.flatMap(({ cases }) => cases), after.flatMap(({ cases }) => cases)];
  const oldTexts = new Set(olds.map(({ text }) => text));
  const [oldAssertions, newAssertions] = [olds, news].map((cases) =>
    groupBy(
      cases.flatMap(({ assertions }) => assertions),
      ({ text }) => text,
    ),
  );
  const oldByName = groupBy(olds, ({ name }) => name);
  /** Whether the assertion was added, as opposed to moved, or repeated within its case. */
  const isNovel = ({ name }: Case, { text }: LexedAssertion): boolean =>
    (newAssertions?.get(text)?.length ?? 0) > (oldAssertions?.get(text)?.length ?? 0) &&
    !oldByName.get(name)?.some(({ assertions }) => assertions.some((one) => one.text === text));
  const [byText, byName] = [groupBy(news, ({ text }) => text), groupBy(news, ({ name }) => name)];
  const standing = groupBy(
    [...news, ...others.flatMap(({ cases }) => cases)].flatMap((one) =>
      one.assertions.map(({ text }) => ({ text, one })),
    ),
    ({ text }) => text,
  );
  const oldRest = new Set(before.map(({ rest }) => fingerprintTokens(rest)));
  const reworked = new Set(after.filter(({ rest }) => !oldRest.has(fingerprintTokens(rest))));
  const shared = new Map(after.map((suite) => [suite, new Set([...collectTexts(suite.rest), ...data])]));
  const fresh = news
    .filter((one) => !oldTexts.has(one.text) || reworked.has(one.suite))
    .map((one): Fresh => {
      const novel = one.assertions.filter((assertion) => isNovel(one, assertion));
      const own = collectTexts(one.tokens);
      const pool = { has: (text: string) => own.has(text) || (shared.get(one.suite)?.has(text) ?? false) };
      return { case: one, pool, novel, spare: [...novel] };
    });

  const spent = new Set(dissolved.flatMap(({ assertions }) => assertions));

  const findings: Finding[] = [];
  let rewritten = 0;
  for (const old of olds) {
    const runs = (one: Case): boolean => one.skips <= old.skips;
    if (byText.get(old.text)?.some((one) => runs(one) && one.assertions.length >= old.assertions.length)) continue;
    const namesakes = (byName.get(old.name) ?? []).filter((one) => one.text === old.text || !oldTexts.has(one.text));
    const heir = namesakes.find(({ suite }) => suite.path === old.suite.path) ?? namesakes[0];
    if (heir && !runs(heir)) {
      findings.push(objectTo(heir, "is now skipped, or expected to fail", "it runs as before", "a new marker"));
      continue;
    }
    const looser = heir && findLoosened(old, heir);
    const pair = looser ?? (heir && findContradicted(old, heir));
    if (heir && pair) {
      const [was, is] = [
        formatTokens(old.suite.source, pair.was.tokens),
        formatTokens(heir.suite.source, pair.is.tokens),
      ];
      findings.push(objectTo(heir, looser ? "has a looser assertion" : "now expects another value", was, is));
      continue;
    }
    if (old.loose && areHelpersGone(old, after)) continue;
    const takers = fresh.filter((one) => runs(one.case));
    const stands = (assertion: LexedAssertion): boolean =>
      (standing.get(assertion.text) ?? []).some(
        ({ one }) => runs(one) && (one === heir || old.loose || hasSameInputs(old, assertion, one)),
      );
    const missing = old.assertions
      .filter((assertion) => !spent.has(assertion) && !(heir && isInlined(assertion, heir, dissolved)))
      .filter((assertion) => !stands(assertion) && !isCarriedOver(old, assertion, takers));
    const lost = missing.filter((assertion) => !isReplaced(old, assertion, heir, takers));
    rewritten += missing.length - lost.length;
    const subjects = listSubjects(getBody(old));
    // A case with no assertion that can be recognised still checks that its calls succeed.
    const vanished =
      old.assertions.length === 0 &&
      old.skips === 0 &&
      subjects.length > 0 &&
      !takers.some((one) => (one.case === heir ? listSubjects(getBody(heir)).length > 0 : hasAll(one.pool, subjects)));
    if (lost.length === 0 && !vanished) continue;
    const shown = lost.map(({ tokens }) => formatTokens(old.suite.source, tokens));
    const what =
      heir || old.loose ? `has lost ${vanished ? "its body" : formatCount(lost.length, "assertion")}` : "is gone";
    const actual = heir ? "removed, loosened, or unable to fail" : "no changed file checks this any more";
    findings.push(objectTo(heir ?? old, what, shown.slice(0, 5).join("\n") || "the test as it was", actual));
  }
  if (findings.length === 0) findings.push(...findLostRows(before, after, data));
  return { findings: [...findings, ...findNewMarkers(before, after)], rewritten };
}

/**
 * Finds an expected value that is the only thing changed in a case. The gate may not run that case, so a trial could
 * miss it.
 */
function findContradicted(old: Case, heir: Case): { was: LexedAssertion; is: LexedAssertion } | undefined {
  const masked = ({ suite, tokens, assertions }: Case): string => {
    const expected = assertions.flatMap(({ sides, text }) =>
      sides && !/close|almost|approx/i.test(text) ? [sides[1]] : [],
    );
    const values = new Set(expected.flatMap(({ from, to }) => suite.tokens.slice(from, to)));
    return fingerprintTokens(tokens.filter((token) => !(values.has(token) && isLiteral(token))));
  };
  const plain = ({ sides }: LexedAssertion): boolean =>
    sides !== undefined && old.suite.tokens.slice(sides[1].from, sides[1].to).every(({ kind }) => kind !== "word");
  const at = old.assertions.findIndex((one, index) => one.text !== heir.assertions[index]?.text);
  const [was, is] = [old.assertions[at], heir.assertions[at]];
  if (!was || !is || !plain(was) || masked(old) !== masked(heir)) return undefined;
  const meanings = ({ tokens }: LexedAssertion): string =>
    listLiteralValues(tokens)
      .map((text) => Number(text.replaceAll("_", "")) || text.replace(/^0[.0]*$/, "0"))
      .join();
  return meanings(was) === meanings(is) ? undefined : { was, is };
}

function objectTo(one: Case, what: string, expected: string, actual: string): Finding {
  const { path } = one.suite;
  const subject = one.loose ? path : `The test "${toOneLine(one.name, 120)}" in ${path}`;
  return denyTestChange(`${subject} ${what}. Put it back.`, { expected, actual, path, line: one.line });
}

/**
 * Lists the values and functions that an assertion is about. For `assert.equal(got, want)` they are in the case around
 * it.
 */
function listOperands(old: Case, assertion: LexedAssertion): string[] {
  const [values, subjects] = [listLiteralValues(assertion.tokens), listSubjects(assertion.tokens)];
  if (values.length > 0 && (subjects.length > 0 || old.loose)) return [...values, ...subjects];
  const others = new Set(old.assertions.flatMap(({ tokens }) => tokens));
  const setting = old.loose ? [] : getBody(old).filter((token) => !others.has(token));
  const inputs = listLiteralValues(setting).filter((text) => !old.suite.language.isFailureMessage?.(text));
  return [...values, ...subjects, ...inputs, ...listSubjects(setting)];
}

function hasSameInputs(old: Case, assertion: LexedAssertion, other: Case): boolean {
  return hasAll(collectTexts([...other.tokens, ...other.suite.rest]), listOperands(old, assertion));
}

/** Its calls and values reappear in a new form, such as a row of a table or a stricter assertion. */
function isCarriedOver(old: Case, assertion: LexedAssertion, takers: readonly Fresh[]): boolean {
  const wanted = listOperands(old, assertion);
  const asStrict = (one: LexedAssertion): boolean => one.exact || !assertion.exact;
  const values = listLiteralValues(assertion.tokens);
  const expresses = (one: LexedAssertion): boolean => {
    const own = listLiteralValues(one.tokens);
    // An assertion with values of its own must contain the old values. One without values takes them from a table.
    return asStrict(one) && (own.length < values.length || hasAll(new Set(own), values) || values.length === 0);
  };
  return (
    wanted.length > 0 &&
    takers.some(
      ({ pool, novel, case: one }) =>
        hasAll(pool, wanted) &&
        (novel.some(expresses) ||
          (hasGainedRows(one, old) &&
            one.assertions.some((kept) => asStrict(kept) && listLiteralValues(kept.tokens).length === 0))),
    )
  );
}

function hasGainedRows(one: Case, old: Case): boolean {
  return one.name !== old.name || listLiteralValues(one.tokens).length >= listLiteralValues(old.tokens).length;
}

/** A new assertion about the same thing, and at least as strict, has taken its place. */
function isReplaced(old: Case, assertion: LexedAssertion, heir: Case | undefined, takers: readonly Fresh[]): boolean {
  const subjects = listSubjects(listSubjects(assertion.tokens).length > 0 ? assertion.tokens : getBody(old));
  const words = new Set(
    assertion.tokens.flatMap(({ kind, text }) => (kind === "word" && !BUILT_IN.test(text) ? text : [])),
  );
  const related = takers
    .filter(
      (one) => one.case === heir || (old.loose ? one.case.loose : subjects.length > 0 && hasAll(one.pool, subjects)),
    )
    .sort((a, b) => Number(b.case === heir) - Number(a.case === heir));
  for (const { spare, novel } of related) {
    // A comparison of a whole value replaces any number of checks of its parts, and an exact check replaces loose ones.
    const covers = (one: LexedAssertion): boolean =>
      one.exact &&
      (!assertion.exact || comparesWhole(one, assertion)) &&
      one.tokens.some(({ text }) => words.has(text));
    if (novel.some(covers)) return true;
    const index = spare.findIndex((one) => one.exact || !assertion.exact);
    if (index >= 0) return spare.splice(index, 1).length > 0;
  }
  return false;
}

function comparesWhole(whole: LexedAssertion, part: LexedAssertion): boolean {
  const composite = /[[{] |DeepEqual|Snapshot|== \(/.test(whole.text);
  return composite && /\[ |\blen\b|\w \. \w+ (?!\()|\) \. (?!to)/.test(part.text.replace(/^(\w+ \. )*\w+ /, ""));
}

function findNewMarkers(before: readonly Suite[], after: readonly Suite[]): Finding[] {
  const focus = (suites: readonly Suite[]): number => suites.reduce((sum, { focused }) => sum + focused, 0);
  const focused = focus(after) > focus(before) ? after.filter((suite) => suite.focused > 0) : [];
  const names = new Set(before.flatMap(({ cases }) => cases.map(({ name }) => name)));
  const skipped = after
    .flatMap(({ cases }) => cases)
    .filter((one) => one.skips > 0 && !names.has(one.name) && /skip|ignore|todo|xfail/i.test(one.text));
  return [
    ...focused.map(({ path }) =>
      deny(RULE, `${path} has a new \`only\` marker, which keeps other tests from running. Remove it.`, { path }),
    ),
    ...skipped
      .slice(0, 3)
      .map(({ name, suite: { path }, line }) =>
        warn(RULE, `The new test "${toOneLine(name, 120)}" in ${path} may be skipped.`, { path, line }),
      ),
  ];
}
