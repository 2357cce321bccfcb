import path from "node:path";
import picomatch from "picomatch";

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
    matchers.set(pattern, (matcher = picomatch(forms, { dot: true, nonegate: true, flags: "s" })));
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
