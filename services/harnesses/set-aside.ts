// Two programs load settings and code from the repository whatever they are told, so those files are kept from them.
import fs from "node:fs";
import path from "node:path";
import { findSetAsideFolder, restoreSetAside } from "../checkouts/set-aside-folder.js";
import type { Session } from "./harness.js";

/**
 * Moves these entries out of the checkout's root while the program starts, and returns the function that puts them
 * back. Call it before the first tool runs, so that the agent and the diff see the whole repository.
 */
export function setAside(session: Session, names: readonly string[]): () => void {
  const { tree } = session;
  const moved = names.filter((name) => fs.lstatSync(path.join(tree, name), { throwIfNoEntry: false }));
  if (moved.length > 0) fs.mkdirSync(findSetAsideFolder(tree), { recursive: true });
  for (const name of moved) fs.renameSync(path.join(tree, name), path.join(findSetAsideFolder(tree), name));

  function putBack(): void {
    if (moved.splice(0).length > 0) restoreSetAside(tree);
  }
  session.defer(putBack);
  return putBack;
}
