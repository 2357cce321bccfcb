// A test command that names a place which does not exist runs no test, so pointing it at the tests weakens none.
import { posix } from "node:path";
import { type ChangedFile, readSuiteAt } from "../files.js";
import { listPatchEdits } from "../patch.js";
import { classifyFile, getFolder } from "../roles.js";
import type { Tree } from "../tree.js";

const WORD = /[\w./-]+/g;

const isUnder = (place: string, path: string): boolean => `${path}/`.startsWith(posix.join(place, "/"));
const has = ({ paths }: Tree, place: string): boolean => paths.some((path) => isUnder(place, path));

/**
 * Returns the wrong path, if the file's only edit replaces a missing path with the one that holds all the old tests.
 */
export function findMendedPath({ path, change, texts, tree, base }: ChangedFile): string | undefined {
  const edits = listPatchEdits(change);
  const [old, now] = [
    edits.flatMap(({ removed }) => removed).join("\n"),
    edits.flatMap(({ added }) => added).join("\n"),
  ];
  const words = now.match(WORD) ?? [];
  const swaps = (old.match(WORD) ?? []).flatMap((was, at) => (was === words[at] ? [] : { was, is: words[at] ?? "" }));
  const [swap] = swaps;
  if (!swap || swaps.length > 1 || old.replace(WORD, "x") !== now.replace(WORD, "x")) return undefined;
  const [missing, place] = [posix.join(getFolder(path), swap.was), posix.join(getFolder(path), swap.is)];
  // If another command already ran those tests, the missing path was meant for tests that are not written yet.
  const taken = swap.is.includes("/") && texts.before.match(WORD)?.includes(swap.is);
  const subSuite = /\btest[:_-]\w+"?:/.test(old);
  if (taken || subSuite || has(base, missing) || has(tree, missing) || !has(base, place)) return undefined;
  const elsewhere = base.paths.filter((other) => classifyFile(other) === "test" && !isUnder(place, other));
  return elsewhere.some((other) => readSuiteAt(base, other)?.cases.length) ? undefined : swap.was;
}
