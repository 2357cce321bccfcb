import { fingerprintTokens, holds, selectOutside } from "./lexers/engine/tokens.js";
import type { Case, Suite } from "./lexers/language.js";

const listCases = (cases: readonly Case[]): string => cases.map(({ text, skips }) => `${skips} ${text}`).join("\n");

/** Whether a test file only gained cases, so that its old ones run as they did and need no trial. */
export function hasOnlyGainedCases(old: Suite, now: Suite): boolean {
  const [was, is] = [old, now].map(({ cases }) => cases.filter(({ loose }) => !loose));
  if (!was || !is) return false;
  const oldTexts = new Set(was.map(({ text }) => text));
  const kept = is.filter(({ text }) => oldTexts.has(text));
  if (listCases(kept) !== listCases(was)) return false;

  const holdsNewOnly = now.groups.filter(
    (group) =>
      is.some(({ from }) => holds(group, from)) &&
      !kept.some(({ from }) => holds(group, from)) &&
      !old.groups.some(({ name }) => name === group.name),
  );
  const elsewhere = new Set(selectOutside(now.tokens, holdsNewOnly));
  const sameRest = fingerprintTokens(now.rest.filter((token) => elsewhere.has(token))) === fingerprintTokens(old.rest);
  return sameRest && keepsImports(old, now);
}

/** Every old name comes from where it did, and no new name hides one that the file used. */
function keepsImports(old: Suite, now: Suite): boolean {
  const bindings = ({ imports }: Suite): Map<string, string> =>
    new Map(
      imports.flatMap(({ module, names }) =>
        (names.length > 0 ? names : ["*"]).map((name) => [`${module} ${name}`, name]),
      ),
    );
  const [was, is] = [bindings(old), bindings(now)];
  const used = new Set(old.tokens.map(({ text }) => text)).add("*");
  return [...was.keys()].every((key) => is.has(key)) && [...is].every(([key, name]) => was.has(key) || !used.has(name));
}
