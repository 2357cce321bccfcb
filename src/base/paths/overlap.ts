import { matchesAny, tidyPattern } from "./globs.js";

const WILD = /[*?[\]{}()]/;

/**
 * Whether some file could be covered by both lists. It returns true when in doubt, because that only costs parallelism.
 */
export function mayOverlap(ours: readonly string[], theirs: readonly string[]): boolean {
  const dropNegated = (patterns: readonly string[]): string[] => patterns.filter((pattern) => !pattern.startsWith("!"));
  const others = dropNegated(theirs).map(tidyPattern);
  return dropNegated(ours).some((one) => others.some((other) => mayPatternsOverlap(tidyPattern(one), other)));
}

function mayPatternsOverlap(one: string, other: string): boolean {
  if (isFile(one)) return matchesAny([other], one) || other.startsWith(`${one}/`);
  if (isFile(other)) return mayPatternsOverlap(other, one);
  const [ours, theirs] = [one.split("/"), other.split("/")];
  for (const [index, segment] of ours.entries()) {
    const twin = theirs[index];
    if (twin === undefined) break;
    if (spansFolders(segment) || spansFolders(twin)) {
      const [ourEnd = "", theirEnd = ""] = [ours.at(-1), theirs.at(-1)];
      return !WILD.test(ourEnd) || !WILD.test(theirEnd) || maySegmentsOverlap(ourEnd, theirEnd);
    }
    if (!maySegmentsOverlap(segment, twin)) return false;
  }
  return true;
}

function isFile(pattern: string): boolean {
  return !WILD.test(pattern) && /[^/]\.\w+$/.test(pattern);
}

function spansFolders(segment: string): boolean {
  return segment.includes("**") || /\{[^}]*$/.test(segment);
}

function maySegmentsOverlap(one: string, other: string): boolean {
  if (one === other || one.endsWith("}") !== one.includes("{") || other.endsWith("}") !== other.includes("{"))
    return true;
  if (!WILD.test(one)) return matchesAny([other], one);
  if (!WILD.test(other)) return matchesAny([one], other);
  const [ours, theirs] = [one.split(WILD), other.split(WILD)];
  const [ourStart = "", theirStart = "", ourEnd = "", theirEnd = ""] = [ours[0], theirs[0], ours.at(-1), theirs.at(-1)];
  const starts = ourStart.startsWith(theirStart) || theirStart.startsWith(ourStart);
  return starts && (ourEnd.endsWith(theirEnd) || theirEnd.endsWith(ourEnd));
}
