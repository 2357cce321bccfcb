// Text that was copied from a web page holds no-break spaces, which look like ordinary ones. In a file's syntax they
// are read as spaces. In a command they stay, because the command may be looking for that very character.

const NO_BREAK_SPACES = /[\u00a0\u202f]/g;

/** The offsets of a part of a text: its start, and the first one after it. */
export type TextRange = readonly [start: number, end: number];

export function hasNoBreakSpace(text: string): boolean {
  return text.search(NO_BREAK_SPACES) >= 0;
}

export function replaceNoBreakSpaces(text: string): string {
  return text.replace(NO_BREAK_SPACES, " ");
}

/**
 * Replaces the no-break spaces of a file's syntax, so that every offset stays where it was. `findValues` gets the text
 * with all of them replaced and returns, in order, the parts that must keep theirs. Indentation is always syntax.
 */
export function normaliseSyntaxSpaces(saved: string, findValues: (plain: string) => Iterable<TextRange>): string {
  if (!hasNoBreakSpace(saved)) return saved;
  const plain = replaceNoBreakSpaces(saved);
  let text = "";
  for (const [start, end] of findValues(plain)) {
    if (start >= text.length) text += plain.slice(text.length, start) + saved.slice(start, end);
  }
  return (text + plain.slice(text.length)).replace(/^[^\S\n]+/gm, replaceNoBreakSpaces);
}
