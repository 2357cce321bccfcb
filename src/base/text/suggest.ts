import { distance } from "fastest-levenshtein";
import { listSome } from "./clip.js";

/** The known word that was probably meant, if one is near enough. */
export function findNearest(word: string, known: readonly string[]): string | undefined {
  const normalise = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, "").slice(0, 200);
  let best: string | undefined;
  let least = (word.length > 3 ? 2 : 1) + 1;
  for (const candidate of known) {
    const gap = distance(normalise(word), normalise(candidate));
    if (gap < least && gap < word.length) [best, least] = [candidate, gap];
  }
  return best;
}

/** Returns advice for an unknown word: the word that was probably meant, or else the list of known words. */
export function suggest(word: string, known: readonly string[], limit?: number): string {
  const meant = findNearest(word, known);
  return meant === undefined ? `Use one of ${listSome(known, limit)}.` : `Did you mean "${meant}"?`;
}
