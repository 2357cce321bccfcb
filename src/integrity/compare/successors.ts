// Finds the test that takes the place of each old one.
import { groupBy } from "../../base/groups.js";
import { normaliseCode } from "../../languages/reader/literals.js";
import type { TestCase } from "../../languages/test-file.js";
import { getAssertionKey } from "./assertions.js";

/** Tests are compared word by word only up to this many pairs, which keeps the cost linear. */
const MOST_COMPARISONS = 100_000;
const LEAST_LIKENESS = 0.6;

export interface Succession {
  /** The old tests that stand as they were, perhaps in another file, each with its new self. */
  kept: Map<TestCase, TestCase>;
  /** The other old tests, each with the new one that has its name or most of its words. */
  changed: Map<TestCase, TestCase | undefined>;
  /** The tests that are new or changed. */
  fresh: TestCase[];
}

/** The keys of the assertions are part of it, because they hold the values of shared variables and tables. */
function fingerprintTest({ kind, node, skipped, assertions }: TestCase): string {
  const code = kind === "script" && node.text.length > 20_000 ? "" : normaliseCode(node);
  return [code, skipped, ...assertions.map(getAssertionKey)].join("\n");
}

/** Pairs the old and new items that have the same key, and takes them out of their sets. */
export function pairByKey<T>(olds: Set<T>, news: Set<T>, getKey: (item: T) => string | undefined): [T, T][] {
  const waiting = groupBy([...news].reverse(), (item) => getKey(item) ?? "");
  const pairs: [T, T][] = [];
  for (const old of olds) {
    const key = getKey(old);
    const now = key ? waiting.get(key)?.pop() : undefined;
    if (!now) continue;
    pairs.push([old, now]);
    olds.delete(old);
    news.delete(now);
  }
  return pairs;
}

export function findSuccessors(before: readonly TestCase[], after: readonly TestCase[]): Succession {
  const [olds, news] = [new Set(before), new Set(after)];
  const prints = new Map([...before, ...after].map((test) => [test, fingerprintTest(test)]));
  const kept = new Map([
    ...pairByKey(olds, news, (test) => `${test.path}\n${prints.get(test)}`),
    ...pairByKey(olds, news, (test) => prints.get(test)),
  ]);
  const fresh = [...news];
  const changed = new Map<TestCase, TestCase | undefined>([
    ...pairByKey(olds, news, ({ path, groups, name }) => [path, ...groups, name].join("\n")),
    ...pairByKey(olds, news, ({ path, name }) => `${path}\n${name}`),
    ...pairByKey(olds, news, ({ name }) => name),
  ]);
  const candidates = olds.size * news.size <= MOST_COMPARISONS ? [...news] : [];
  const words = new Map(candidates.map((test) => [test, listWords(test)]));
  for (const old of olds) changed.set(old, old.kind === "helper" ? undefined : findMostAlike(old, words));
  return { kept, changed, fresh };
}

function listWords({ node, name }: TestCase): Set<string> {
  return new Set(node.text.replace(name, "").match(/\w+/g));
}

function findMostAlike(old: TestCase, candidates: Map<TestCase, Set<string>>): TestCase | undefined {
  const own = [...listWords(old)];
  let best: { test?: TestCase; likeness: number } = { likeness: LEAST_LIKENESS };
  for (const [test, words] of candidates) {
    const shared = own.filter((word) => words.has(word)).length;
    const likeness = shared / (own.length + words.size - shared);
    if (test.kind !== "helper" && likeness > best.likeness) best = { test, likeness };
  }
  return best.test;
}
