// A test that was expected to fail may turn red when it passes, so whoever fixes its bug has to take the marker off.
import { type Token, fingerprintTokens, selectOutside, skipToken, toShape, tokenize } from "./lexers/engine/tokens.js";
import { LEXERS } from "./lexers/index.js";
import type { LexedLanguage } from "./lexers/language.js";
import type { ChangedFile } from "./files.js";
import { type PatchEdit, listPatchEdits, undoEdits } from "./patch.js";

const MARKERS = LEXERS.flatMap(({ expectedFailure }) => expectedFailure ?? []);

function withoutMarkers(tokens: readonly Token[]): Token[] {
  const markers = tokens.flatMap((_, from) => {
    const start = toShape(tokens.slice(from, from + 8));
    const words = MARKERS.map(({ marker }) => marker.exec(start)?.[0])
      .find(Boolean)
      ?.split(" ");
    if (!words) return [];
    const to = from + words.length;
    return { from, to: words[0] !== "." && tokens[to]?.text === "(" ? skipToken(tokens, to) : to };
  });
  return selectOutside(tokens, markers);
}

function removesOnlyMarkers({ removed, added }: PatchEdit, language: LexedLanguage): boolean {
  if (!removed.some((line) => /fail/i.test(line))) return false;
  const [was, is] = [tokenize(removed.join("\n"), language), tokenize(added.join("\n"), language)];
  const plain = (tokens: readonly Token[]): string =>
    MARKERS.reduce((text, { wrapper }) => (wrapper ? text.replaceAll(wrapper, "") : text), fingerprintTokens(tokens));
  return plain(withoutMarkers(was)) === plain(is);
}

/** The file as it was, but without the markers that the change took off. Undefined if it took off none. */
export function removeOldMarkers({ change, texts }: ChangedFile, language: LexedLanguage): string | undefined {
  const edits = listPatchEdits(change);
  const others = edits.filter((edit) => !removesOnlyMarkers(edit, language));
  return others.length < edits.length && change.status === "modified" ? undoEdits(texts.after, others) : undefined;
}
