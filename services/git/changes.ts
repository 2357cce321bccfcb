import { LIMITS } from "../../src/base/limits.js";
import { listAddedLineNumbers } from "../../src/model/change-lines.js";
import type { Change } from "../../src/model/change.js";
import { buildMarker } from "../../src/secrets/withheld.js";
import { mask } from "../secrets/known.js";
import { type DiffSection, DiffSections } from "./diff-sections.js";
import type { Git } from "./git.js";

const STATUSES: Record<string, Change["status"]> = { A: "added", D: "deleted" };

export async function listChangedPaths(git: Git, from: string, to: string): Promise<string[]> {
  const names = await git.run(["diff-tree", "-r", "-z", "--no-renames", "--name-only", from, to]);
  return names.split("\0").filter(Boolean);
}

/** What differs between two trees. `--text` keeps a `-diff` attribute or a stray NUL from hiding a change. */
export async function readChanges(git: Git, from: string, to: string): Promise<Change[]> {
  const options = [
    "-r",
    "-z",
    "--raw",
    "-p",
    "--text",
    "--no-renames",
    "--no-ext-diff",
    "--no-textconv",
    "--ignore-submodules=none",
  ];
  const output = new DiffSections();
  await git.runForBytes(["diff-tree", ...options, from, to], { sink: (chunk) => output.add(chunk) });
  const { listing, sections } = output.finish();

  const changes: Change[] = [];
  let next = 0;
  for (const [, id = "", letter = "", path = ""] of listing.matchAll(/:\d+ \d+ \w+ (\w+) (\w)\0([^\0]+)\0/g)) {
    // A change of type, such as from a file to a link, is printed as a deletion and an addition.
    const own = sections.slice(next, (next += letter === "T" ? 2 : 1));
    const texts = own.map(({ parts }) => Buffer.concat(parts.splice(0)).toString());
    const status = STATUSES[letter] ?? "modified";
    if (own.some(({ cut }) => cut)) {
      const added = status === "deleted" ? [] : await findMarkersInUnread(git, id, own, texts.join(""));
      changes.push({ path, status, patch: "", added, removed: [], addedAt: added.map(() => 1) });
      continue;
    }
    const lines = texts.flatMap(listHunkLines);
    const selectLines = (mark: string): string[] =>
      lines.flatMap((line) => (line.startsWith(mark) ? line.slice(1) : []));
    const patch = own.some(({ binary }) => binary) ? "" : texts.join("");
    const addedAt = texts.flatMap(listAddedLineNumbers);
    changes.push({ path, status, patch, added: selectLines("+"), removed: selectLines("-"), addedAt });
  }
  return changes;
}

/**
 * Finds the markers of withheld content in a diff that was too large to keep, because they must still stop it from
 * landing. `end` is the last part of the diff.
 */
async function findMarkersInUnread(
  git: Git,
  blob: string,
  sections: readonly DiffSection[],
  end: string,
): Promise<string[]> {
  const large = sections.some(({ bytes }) => bytes > LIMITS.fileBytes);
  if (large && Number(await git.run(["cat-file", "-s", blob])) > LIMITS.fileBytes) return [buildMarker("size")];
  if (!sections.some(({ binary }) => binary)) return [buildMarker("bulk")];
  return end.match(/(?<=\n\+)<countersign-withheld:\S+(?=\n$)/) ?? [];
}

function listHunkLines(section: string): string[] {
  const start = section.indexOf("\n@@ ");
  return start < 0 ? [] : section.slice(start).split("\n");
}

/** A change as one diff, for people and agents to read. */
export function formatPatch(changes: readonly Change[]): string {
  return mask(
    changes.map(({ path, status, patch }) => patch || `Binary file ${JSON.stringify(path)} ${status}\n`).join(""),
  );
}
