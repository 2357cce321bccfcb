import path from "node:path";
import picomatch from "picomatch";
import { LIMITS } from "../limits.js";

const matchers = new Map<string, (file: string) => boolean>();
const MOST_MATCHERS = 20_000;

/** A path in the form git uses, or undefined when it leaves the checkout or enters a git directory. */
export function normaliseInsidePath(file: string): string | undefined {
  const clean = path.posix.normalize(file).replace(/(.)\/$/, "$1");
  if (clean.startsWith("/") || /^(\.\.|~)(\/|$)/.test(clean)) return undefined;
  return /(^|\/)\.git(\/|$)/i.test(clean) ? undefined : clean;
}

export function tidyPattern(pattern: string): string {
  const clean = pattern.replace(/^(\.\/)+/, "").replace(/\/+$/, "");
  return clean === "." || clean === "" ? "**" : clean;
}

/** Counts the places at which a match can go more than one way. Of the choices in braces, the worst one counts. */
function countChoices(pattern: string): number {
  const count = (text: string): number => text.match(/\*+|\(/g)?.length ?? 0;
  const pickWorst = (_: string, choices: string): string =>
    "(".repeat(choices.split(",").reduce((most, choice) => Math.max(most, 1 + count(choice)), 0));
  return count(
    pattern
      .replace(/\\./g, "_")
      .replace(/\{([^{}]*)\}/g, pickWorst)
      .replace(/\{/g, "("),
  );
}

/** Whether a glob could take too long to match. */
export function isTooComplex(pattern: string): boolean {
  const hasTooManyBesideGroups = (name: string): boolean =>
    /[({[]/.test(name) && countChoices(name) > LIMITS.globPartsBesideGroups;
  return countChoices(pattern) > LIMITS.globParts || pattern.split("/").some(hasTooManyBesideGroups);
}

/** In the expression that picomatch writes, this is a star and the plain text between it and the next star. */
const STAR_AND_TEXT = /\[\^\/\]\*\?(?:\\[^/]|\[\^\/\](?!\*)|\(\?=\.\)|[^\\()[\]{}|*+?/^$])+(?=\[\^\/\]\*\?)/g;

/** The text between two stars may as well match at its first place, so the expression never tries a later one. */
function compileGlob(glob: string): RegExp {
  let groups = 0;
  // picomatch would take a plus after a bracket as a repetition, and `(a+)+b` then never ends.
  const plain = glob.replace(/\\.|\+(?!\()/g, (found) => (found === "+" ? "\\+" : found));
  const { source } = picomatch.makeRe(plain, { dot: true, nonegate: true });
  return new RegExp(
    source.replace(STAR_AND_TEXT, (part) => `(?=(?<s${++groups}>${part}))\\k<s${groups}>`),
    "s",
  );
}

/**
 * Whether a pattern covers a file: it names the file exactly, names a folder that contains it, or matches it as a glob.
 */
function covers(pattern: string, file: string): boolean {
  const clean = tidyPattern(pattern).normalize();
  if (clean === "**" || file === clean || file.startsWith(`${clean}/`)) return true;
  let matcher = matchers.get(pattern);
  if (!matcher) {
    if (matchers.size >= MOST_MATCHERS) matchers.clear();
    // In `app/(shop)/[id]/**` the brackets are folder names, so what stands before the first star is also tried literally.
    const literalStart = clean.replace(/^[^*?]*/, escapePattern);
    const forms = [clean, literalStart].map((form) => (pattern.endsWith("/") ? `${form}/**` : form));
    const expressions = isTooComplex(clean) ? [] : forms.map(compileGlob);
    matchers.set(pattern, (matcher = (name) => name !== "" && expressions.some((one) => one.test(name))));
  }
  return matcher(file);
}

/** Whether a list of paths and globs covers a file. A pattern that starts with `!` takes files out. */
export function matchesAny(patterns: readonly string[], name: string): boolean {
  // Names are normalised, because macOS stores an accent separately from its letter.
  const file = name.normalize();
  const excluded = patterns.some((pattern) => pattern.startsWith("!") && covers(pattern.slice(1), file));
  return !excluded && patterns.some((pattern) => !pattern.startsWith("!") && covers(pattern, file));
}

/** The pattern that matches this very path, whatever its name holds. */
export function escapePattern(file: string): string {
  return file.replace(/[\\*?[\]{}()!+@|]/g, "\\$&");
}
