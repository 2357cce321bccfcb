// Compares two assertions by what they check, not by how they are written.
import type { Assertion, AssertionKind, Literal } from "../../languages/test-file.js";

/** How a later assertion differs from the one whose place it takes. */
export type Difference =
  /** It accepts all that the old one did, and more. */
  | "looser"
  | "other value"
  /** It expects the same of other inputs. */
  | "other input"
  /** It expects the same of the same inputs, after other calls. */
  | "other calls";

/** The kinds that are left out are taken to be exact, so that an assertion which is not understood is never blamed. */
const LOOSENESS: Partial<Record<AssertionKind, number>> = {
  partial: 1,
  below: 1,
  above: 1,
  type: 2,
  truth: 2,
  vague: 3,
};
/** A tolerance up to this size only allows for rounding. */
const ROUNDING = 1e-6;
const ANY_ERROR = /^(Error|Exception|BaseException|Throwable|StandardError)$/;
const EMPTY = /^(true|false|null|0|)$/;

export const listValues = (literals: readonly Literal[]): string[] => literals.map(({ value }) => value);

export function holdsAll(whole: readonly string[], part: readonly string[]): boolean {
  const values = new Set(whole);
  return part.every((value) => values.has(value));
}

export const listExpected = (one: Assertion): string[] => [...listValues(one.expected), ...one.expectedNames];
export const listAllValues = (one: Assertion): string[] => listValues([...one.inputs, ...one.expected]);

/** Rows and calls of helpers do not say for certain which of their values is the expected one. */
export const isIndirect = ({ kind }: Assertion): boolean => kind === "row" || kind === "call";

/** Whether it expects nothing more particular than true, false, null, zero or an empty value. */
export const expectsLittle = (one: Assertion): boolean => listExpected(one).every((value) => EMPTY.test(value));

const keys = new WeakMap<Assertion, string>();

/** Two assertions with the same key check the same. */
export function getAssertionKey(one: Assertion): string {
  const { kind, inputs, expected, calls, member, tolerance } = one;
  const key =
    keys.get(one) ??
    JSON.stringify([
      kind,
      listValues(inputs),
      listExpected(one),
      expected.map((value) => value.kind),
      calls,
      member,
      tolerance,
    ]);
  keys.set(one, key);
  return key;
}

/** `renamed` tells the names that the change took out of the source. A test has to follow those. */
export function findDifference(
  old: Assertion,
  now: Assertion,
  renamed: (name: string) => boolean,
): Difference | undefined {
  if (isLooser(old, now)) return "looser";
  const names = old.expectedNames.filter((name) => !renamed(name));
  if (isIndirect(now) && old.kind !== now.kind) {
    return holdsAll(listAllValues(now), listAllValues(old)) ? undefined : "other value";
  }
  if (isIndirect(old) && old.kind !== now.kind) {
    return holdsAll(listAllValues(now), old.kind === "row" ? listValues(old.expected) : listAllValues(old))
      ? undefined
      : "other value";
  }
  const show = ({ expected }: Assertion): string => JSON.stringify(expected.map(({ kind, value }) => [kind, value]));
  const keepsNames = holdsAll(now.expectedNames, names) && now.expectedNames.length <= old.expectedNames.length;
  const keepsOutcome =
    (old.kind === "throws") === (now.kind === "throws") && (old.kind === "vague") === (now.kind === "vague");
  if (show(old) !== show(now) || !keepsNames || !keepsOutcome) return "other value";
  if (!holdsAll(listValues(now.inputs), listValues(old.inputs)))
    return old.kind === "call" ? "other value" : "other input";
  // An expected value with no literal in it, such as an empty list or a call, can be compared only as it is written.
  const isComputed = old.expected.length === 0 && old.kind !== "row" && !/^[\w$.]*$/.test(now.expectedText);
  if (isComputed && old.expectedText.replace(/\W/g, "") !== now.expectedText.replace(/\W/g, "")) return "other calls";
  return holdsAll(old.calls, now.calls) && old.member === now.member ? undefined : "other calls";
}

function isLooser(old: Assertion, now: Assertion): boolean {
  if ((now.tolerance ?? 0) > Math.max(old.tolerance ?? 0, ROUNDING)) return true;
  if (old.kind === now.kind) return expectsLess(old, now);
  if (old.kind === "other" && old.expectedText === "") return false;
  if (old.kind === "call") return (LOOSENESS[now.kind] ?? 0) > 1 && !holdsAll(listAllValues(now), listAllValues(old));
  if (old.kind === "truth") return now.kind === "vague" || now.kind === "type";
  // `assert list.isEmpty()` and `assert text.startsWith("a")` say in their calls what others say in a value.
  if (now.kind === "truth" && (expectsLittle(old) || holdsAll(listValues(now.inputs), listAllValues(old)))) {
    return false;
  }
  return (LOOSENESS[now.kind] ?? 0) > (LOOSENESS[old.kind] ?? 0);
}

/** Compares two assertions of one kind. */
function expectsLess(old: Assertion, now: Assertion): boolean {
  const [was, is] = [listExpected(old), listExpected(now)];
  const [[oldValue = ""], [newValue = ""]] = [was, is];
  if (old.kind === "other") return was.length > 0 && now.expectedText === "" && old.calls.join() === now.calls.join();
  if (old.kind === "throws") {
    // A tuple lists errors of which any one will do.
    if (now.expectedNode?.type === "tuple") return is.length > was.length && holdsAll(is, was);
    if (old.expectedNode?.type === "tuple" && holdsAll(was, is) && is.length > 0) return false;
    const [before, after] = [was, is].map((values) =>
      values.filter((value) => !ANY_ERROR.test(value) && !value.endsWith(":")),
    );
    const isHeldInVariable = is.length === 0 && now.expectedText !== "";
    if (before && after && after.length < before.length && holdsAll(before, after)) return !isHeldInVariable;
  }
  if (listValues(old.inputs).join() !== listValues(now.inputs).join() || old.member !== now.member) return false;
  if (was.length !== is.length)
    return old.kind === "partial" && is.length > 0 && is.length < was.length && holdsAll(was, is);
  if (old.kind === "below") return was.length === 1 && Number(newValue) > Number(oldValue);
  if (old.kind === "above") return was.length === 1 && Number(newValue) < Number(oldValue);
  const isPart = (value: string, index: number): boolean => was[index]?.includes(value.replace(/\.[*+]/g, "")) ?? false;
  return (old.kind === "partial" || old.kind === "throws") && was.join() !== is.join() && is.every(isPart);
}
