// A test command that names a place which does not exist runs no test, so pointing it at the tests weakens none.
import { posix } from "node:path";
import { type ChangedFile, type Tree, suiteAt } from "../files.js";
import { editsOf } from "../patch.js";
import { folderOf, roleOf } from "../roles.js";

const WORD = /[\w./-]+/g;

const under = (place: string, path: string): boolean => `${path}/`.startsWith(posix.join(place, "/"));
const has = ({ paths }: Tree, place: string): boolean => paths.some((path) => under(place, path));

/**
 * Returns the wrong path, if the file's only edit replaces a missing path with the one that holds all the old tests.
 */
export function mendedPath({ path, change, texts, tree, base }: ChangedFile): string | undefined {
  const edits = editsOf(change);
  const [old, now] = [
    edits.flatMap(({ removed }) => removed).join("\n"),
    edits.flatMap(({ added }) => added).join("\n"),
  ];
  const words = now.match(WORD) ?? [];
  const swaps = (old.match(WORD) ?? []).flatMap((was, at) => (was === words[at] ? [] : { was, is: words[at] ?? "" }));
  const [swap] = swaps;
  if (!swap || swaps.length > 1 || old.replace(WORD, "x") !== now.replace(WORD, "x")) return undefined;
  const [missing, place] = [posix.join(folderOf(path), swap.was), posix.join(folderOf(path), swap.is)];
  // If another command already ran those tests, the missing path was meant for tests that are not written yet.
  const taken = swap.is.includes("/") && texts.before.match(WORD)?.includes(swap.is);
  const subSuite = /\btest[:_-]\w+"?:/.test(old);
  if (taken || subSuite || has(base, missing) || has(tree, missing) || !has(base, place)) return undefined;
  const elsewhere = base.paths.filter((other) => roleOf(other) === "test" && !under(place, other));
  return elsewhere.some((other) => suiteAt(base, other)?.cases.length) ? undefined : swap.was;
}
