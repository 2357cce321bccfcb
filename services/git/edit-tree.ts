import { AS_BEFORE, type Edits } from "../../src/integrity/tree.js";
import type { Git } from "./git.js";
import { withEntries } from "./objects.js";

/** The tree `after` with these edits. `before` is the tree that the change started from. */
export async function editTree(git: Git, before: string, after: string, edits: Edits): Promise<string> {
  if (edits.size === 0) return after;
  const raw = await git.run(["diff-tree", "-r", "-z", "--no-renames", before, after]);
  const changed = new Map(
    [...raw.matchAll(/:(\d+) (\d+) (\w+) \w+ \w+\0([^\0]+)\0/g)].map(([, was, is, id, path]) => [
      path,
      { was, is, id },
    ]),
  );
  const entries: string[] = [];
  for (const [path, edit] of edits) {
    const entry = changed.get(path);
    if (typeof edit === "string") {
      const listed = entry
        ? [entry.is, entry.was].join()
        : await git.run(["ls-tree", after, "--", `:(literal)${path}`]);
      const id = await git.run(["hash-object", "-w", "--no-filters", "--stdin"], { input: edit });
      entries.push(`${listed.includes("100755") ? "100755" : "100644"} ${id}\t${path}\0`);
    } else if (edit === AS_BEFORE && entry) {
      entries.push(`${entry.was} ${entry.id}\t${path}\0`);
    } else if (edit === null) {
      entries.push(`0 ${"0".repeat(after.length)}\t${path}\0`);
    }
  }
  return withEntries(git, after, Buffer.from(entries.join("")));
}
