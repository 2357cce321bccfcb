// Works out what became of each assertion of the tests that a change edits or removes. This only says where to look.
// The trials decide what it means.
import type { Assertion, TestCase } from "../../languages/test-file.js";
import {
  type Difference,
  expectsLittle,
  findDifference,
  getAssertionKey,
  holdsAll,
  isIndirect,
  listAllValues,
  listExpected,
  listValues,
} from "./assertions.js";
import { type Succession, pairByKey } from "./successors.js";

export interface AssertionChange {
  old: Assertion;
  /** The assertion that takes its place. */
  now?: Assertion;
  difference?: Difference | "dropped";
}

export interface TestChange {
  old: TestCase;
  /** The test that takes its place. */
  now?: TestCase;
  assertions: AssertionChange[];
  /** The calls that prepare the test, and that have lost a value. */
  setup: AssertionChange[];
  /** How many exact assertions that test's file has gained, beyond those that take the place of old ones. */
  gained: number;
  /** It uses a name that the change takes out of the source. */
  usesRemovedCode: boolean;
}

export interface Surroundings {
  /** Tests that the change leaves as they are, and that may check the same as one that it removes. */
  others: readonly TestCase[];
  /** The names of the functions in test code that assert. */
  helpers: ReadonlySet<string>;
  /** The words that the change adds to fixtures and to test code outside the tests. */
  addedData: ReadonlySet<string>;
  /** Tells the names that the change takes out of the source. */
  wasRemoved: (name: string) => boolean;
}

/** With more new tests than this, none is searched for a row, which keeps the cost linear. */
const MOST_TABLES = 200;
const HELPER_NAME = /^_?(assert|check|verif|expect|ensure|want|should|must|compare|validate|test|run.*(test|case))/i;

/** A lone call counts as an assertion if it goes to a helper, or hands over the test's own object as in `same(t, a, b)`. */
export function isAsserting(one: Assertion, helpers: ReadonlySet<string>): boolean {
  const [name = ""] = one.calls;
  return one.kind !== "call" || helpers.has(name) || HELPER_NAME.test(name) || /^[\w.]+\(t,/.test(one.node.text);
}

const joinSorted = (values: readonly string[]): string => [...new Set(values)].sort().join("\n");

/** Ways to tell that a new assertion takes the place of an old one, the surest first. */
const SAME_PLACE: ((one: Assertion) => string | undefined)[] = [
  (one) => (expectsLittle(one) && one.inputs.length === 0 ? undefined : joinSorted(listAllValues(one))),
  ({ inputs, member, calls }) =>
    inputs.length + calls.length > 0 ? [listValues(inputs), member, calls[0]].join("\n") : undefined,
  (one) => (expectsLittle(one) ? undefined : listExpected(one).join("\n")),
  ({ inputs }) => listValues(inputs).join("\n"),
  ({ calls, member }) => (calls[0] === undefined ? undefined : `${calls[0]} ${member}`),
];

export function compareTests({ changed, fresh }: Succession, around: Surroundings): TestChange[] {
  const counts = (one: Assertion): boolean => isAsserting(one, around.helpers);
  const owners = new Map(fresh.flatMap((test) => test.assertions.map((one) => [one, test] as const)));
  const olds = new Map([...changed.keys()].map((test) => [test, new Set(test.assertions.filter(counts))]));
  const news = new Map(fresh.map((test) => [test, new Set(test.assertions)]));
  const heirs = new Map<Assertion, Assertion>();

  /** Pairs what is left, first within each test and its successor, then across all tests. */
  function pairAssertions(getKey: (one: Assertion) => string | undefined, across = true): void {
    for (const [old, now] of changed) {
      const [left, right] = [olds.get(old), now && news.get(now)];
      for (const pair of left && right ? pairByKey(left, right, getKey) : []) heirs.set(...pair);
    }
    const gather = (sets: Map<TestCase, Set<Assertion>>): Set<Assertion> =>
      new Set([...sets.values()].flatMap((set) => [...set]));
    for (const pair of across ? pairByKey(gather(olds), gather(news), getKey) : []) heirs.set(...pair);
    const taken = new Set(heirs.values());
    for (const set of olds.values()) for (const one of set) if (heirs.has(one)) set.delete(one);
    for (const set of news.values()) for (const one of set) if (taken.has(one)) set.delete(one);
  }
  pairAssertions(getAssertionKey);
  // Any call may be a helper's if it has all of an old assertion's values. A planted value will show whether it is.
  pairAssertions((one) => (one.kind === "call" || !expectsLittle(one) ? joinSorted(listAllValues(one)) : undefined));
  for (const getKey of SAME_PLACE) pairAssertions((one) => (counts(one) ? getKey(one) : undefined));
  pairAssertions((one) => (counts(one) ? one.kind : undefined), false);
  pairAssertions((one) => (counts(one) ? "any" : undefined), false);

  const gained = new Map<string, number>();
  for (const [{ path }, left] of news) {
    const exact = [...left].filter((one) => counts(one) && !/^(vague|type|truth)$/.test(one.kind));
    gained.set(path, (gained.get(path) ?? 0) + exact.length);
  }
  const elsewhere = new Set(
    [...around.others, ...fresh].flatMap((test) => (test.skipped ? [] : test.assertions.map(getAssertionKey))),
  );
  return [...changed].flatMap(([old, successor]) => {
    const own = old.assertions.filter(counts);
    const takers = own.flatMap((one) => owners.get(heirs.get(one) ?? one) ?? []);
    const now = successor ?? takers.find(({ kind }) => kind !== "helper") ?? takers[0] ?? findTableWith(own, fresh);
    // Assertions without values look alike even when they check different things.
    const hasValues = old.assertions.some((one) => one.inputs.length > 0 || !expectsLittle(one));
    const isCopy = hasValues && old.assertions.every((one) => elsewhere.has(getAssertionKey(one)));
    // A helper that is gone is judged by what became of the calls to it.
    if (!successor && (old.kind === "helper" || (isCopy && !now))) return [];
    const assertions = own.map((one): AssertionChange => {
      const heir = heirs.get(one);
      if (heir && now && checksOnlyPart(one, heir, now)) return { old: one, now: heir, difference: "looser" };
      if (heir) return { old: one, now: heir, difference: findDifference(one, heir, around.wasRemoved) };
      const isRepeated = one.inputs.length > 0 && elsewhere.has(getAssertionKey(one));
      return { old: one, difference: isRepeated || (now && isCovered(one, old, now, around)) ? undefined : "dropped" };
    });
    const usesRemovedCode = old.node.text.match(/\w+/g)?.some(around.wasRemoved) ?? false;
    const setup = now ? compareSetup(old, now, around.helpers) : [];
    return { old, now, assertions, setup, usesRemovedCode, gained: gained.get(now?.path ?? old.path) ?? 0 };
  });
}

/** Finds a test that makes the same calls with a table, and has a row with the values of each of these assertions. */
function findTableWith(assertions: readonly Assertion[], tests: readonly TestCase[]): TestCase | undefined {
  const takesOver = (test: TestCase, old: Assertion): boolean => {
    const values = listValues(old.kind === "equal" ? [...old.inputs, ...old.expected] : old.inputs);
    const hasRow = test.assertions.some((one) => one.kind === "row" && holdsAll(listAllValues(one), values));
    const checksAlike = test.assertions.some(
      (one) => (one.kind === old.kind || one.kind === "equal") && one.calls[0] === old.calls[0],
    );
    return values.length > 0 && hasRow && checksAlike;
  };
  if (assertions.length === 0 || tests.length > MOST_TABLES) return undefined;
  return tests.find((test) => assertions.every((old) => takesOver(test, old)));
}

function compareSetup(old: TestCase, now: TestCase, helpers: ReadonlySet<string>): AssertionChange[] {
  const values = new Set(now.assertions.flatMap(listAllValues));
  const calls = new Map(now.assertions.map((one) => [one.calls[0], one]));
  return old.assertions
    .filter((one) => !isAsserting(one, helpers) && !listAllValues(one).every((value) => values.has(value)))
    .map((one) => ({ old: one, now: calls.get(one.calls[0]), difference: "other calls" }));
}

/** Whether a test checks one member of a value that it used to check in full. */
function checksOnlyPart(old: Assertion, heir: Assertion, now: TestCase): boolean {
  if (old.kind !== "equal" || heir.kind !== "equal" || heir.expected.length === 0) return false;
  const isNarrower = old.member !== heir.member || old.inputs.length < heir.inputs.length;
  const was = listValues(old.expected);
  if (!isNarrower || !holdsAll(was, listValues(heir.expected))) return false;
  return !holdsAll(now.assertions.flatMap(listAllValues), was);
}

/** Whether a test still checks what an assertion did, although no single assertion takes its place. */
function isCovered(one: Assertion, old: TestCase, now: TestCase, { helpers, addedData }: Surroundings): boolean {
  const remaining = now.assertions.filter((other) => isAsserting(other, helpers));
  if (remaining.length === 0) return false;
  // Such an assertion only guards those that follow it.
  if (
    one.kind === "vague" ||
    one.kind === "type" ||
    (one.kind !== "throws" && expectsLittle(one) && /\berr\b/.test(one.node.text))
  )
    return true;
  const [before, after] = [old, now].map(({ node }) => new Set(node.text.match(/\w+/g)));
  const delegates = (word: string): boolean => helpers.has(word) || HELPER_NAME.test(word) || /snapshot/i.test(word);
  const newCalls = now.assertions.flatMap(({ calls }) => calls).filter((name) => !before?.has(name));
  const newWords = [...(after ?? [])].filter((word) => !before?.has(word));
  if (newCalls.some(delegates) || newWords.some((word) => helpers.has(word) || /snapshot/i.test(word))) return true;

  const values = listAllValues(one);
  const words = values.flatMap((value) => value.match(/\w+/g) ?? []);
  if (words.length > 0 && words.every((word) => addedData.has(word))) return true;
  // Several assertions may have become one on a whole value, or one that a loop repeats.
  const isWhole = (other: Assertion): boolean => other.expected.length > one.expected.length && one.expected.length > 0;
  const oldKeys = new Set(old.assertions.map(getAssertionKey));
  const added = remaining.filter((other) => !oldKeys.has(getAssertionKey(other)));
  if (
    added.some(
      (other) => isWhole(other) && (holdsAll(listExpected(other), listValues(one.expected)) || expectsLittle(one)),
    )
  )
    return true;
  // The check of an error's message may have moved into the assertion that it is thrown.
  if (one.expectedText && added.some(({ kind, node }) => kind === "throws" && node.text.includes(one.expectedText)))
    return true;
  const hasRows = ({ assertions }: TestCase): boolean => assertions.some(isIndirect);
  if (hasRows(old) === hasRows(now) && added.length === 0) return false;
  const held = [...remaining.flatMap(listAllValues), ...(expectsLittle(one) ? listValues(one.expected) : [])];
  return (hasRows(old) || hasRows(now)) && one.kind !== "row" && holdsAll(held, values);
}
