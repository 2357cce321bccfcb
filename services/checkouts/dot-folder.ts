// Some tools treat every file below a dot folder as hidden, and without a sandbox that is where checkouts are seen.
import type { Settings } from "../../src/model/settings.js";
import type { Repository } from "../git/repository.js";
import { isSandboxed } from "../sandbox/availability.js";
import { findCacheRoot } from "./folders.js";

const isBelowDotFolder = (folder: string): boolean => folder.includes("/.");

/** Names this as a likely cause of a failure on the base, unless the user's own checkout is below a dot folder too. */
export function explainDotFolder({ root }: Repository, settings: Settings): string | undefined {
  if (isSandboxed(settings) || isBelowDotFolder(root) || !isBelowDotFolder(findCacheRoot())) return undefined;
  return `If it passes in your own checkout, a likely cause is that this one is in ${findCacheRoot()}. Some tools, such as Express, ignore files below a dot folder. Set XDG_CACHE_HOME to a path without one.`;
}
