import type { Change } from "../model/change.js";

/** Neighbouring lines that a patch takes out and puts in. */
export interface PatchEdit {
  removed: string[];
  added: string[];
  /** How many lines of the new file stand before it. */
  at: number;
}

export function listPatchEdits({ patch }: Pick<Change, "patch">): PatchEdit[] {
  const edits: PatchEdit[] = [];
  let [at, open]: [number | undefined, PatchEdit | undefined] = [undefined, undefined];
  for (const line of patch.split("\n")) {
    const header = /^@@ -\S+ \+(\d+)(,0)?/.exec(line);
    if (header) [at, open] = [Number(header[1]) - (header[2] ? 0 : 1), undefined];
    else if (line.startsWith("diff --git ")) at = undefined;
    else if (at === undefined) continue;
    else if (line.startsWith(" ")) [at, open] = [at + 1, undefined];
    else if (/^[+-]/.test(line)) {
      if (!open) edits.push((open = { removed: [], added: [], at }));
      (line.startsWith("+") ? open.added : open.removed).push(line.slice(1));
      if (line.startsWith("+")) at++;
    }
  }
  return edits;
}

/** The new text of a file with these edits undone. Undoing all of them gives the old text without a call to git. */
export function undoEdits(text: string, edits: readonly PatchEdit[]): string {
  const lines = text.split("\n");
  const parts: string[][] = [];
  let next = 0;
  for (const { at, added, removed } of edits) {
    parts.push(lines.slice(next, at), removed);
    next = at + added.length;
  }
  return [...parts.flat(), ...lines.slice(next)].join("\n");
}

const MOST_LINES_BACK = 200;

/** The lines that open the blocks around these edits, found by their indentation. */
export function findEnclosingLines(text: string, edits: readonly PatchEdit[]): string[] {
  const lines = text.split("\n");
  const depthOf = (line: string): number => (line.trim() === "" ? Infinity : line.search(/\S/));
  return edits.flatMap(({ at, added, removed }) => {
    let depth = depthOf([...added, ...removed].find((line) => line.trim() !== "") ?? "");
    return lines
      .slice(Math.max(0, at - MOST_LINES_BACK), at)
      .reverse()
      .filter((line) => depthOf(line) < depth && (depth = depthOf(line)) >= 0);
  });
}
