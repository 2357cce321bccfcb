// Provides the files that the config lists under `copy` and `link`. Git does not have them, but each checkout needs
// them.
import fs from "node:fs";
import path from "node:path";
import { CannotGoOn } from "../../src/base/errors.js";
import { escapePattern } from "../../src/base/paths/globs.js";
import type { Settings } from "../../src/model/settings.js";
import { resolveLinks } from "../system/paths.js";
import { copyFolder, isMissing } from "../system/trees.js";
import type { Checkout } from "./checkout.js";
import { coversUserCheckout } from "./sandbox-layout.js";

export function listExtras({ copy = [], link = [] }: Settings): string[] {
  return [...copy, ...link];
}

/** Puts the files into a checkout that was just reset. A committed file of the same name is not replaced. */
export async function placeExtras({ tree, repository }: Checkout, settings: Settings): Promise<void> {
  const names = listExtras(settings);
  for (const name of names) {
    const [source, target] = [resolveLinks(path.join(repository.root, name)), path.join(tree, name)];
    if (source === undefined) {
      throw new CannotGoOn(
        `The config's copy or link names ${name}, which ${repository.root} does not have. Put it there, then resume.`,
      );
    }
    const isLinked = settings.link?.includes(name);
    // A link to its own path would be a loop. The sandbox mounts the entry there instead.
    const isMounted =
      isLinked && source === path.join(repository.root, name) && coversUserCheckout(repository.root, settings);
    if (isMounted || !isMissing(tree, name)) continue;
    fs.mkdirSync(path.dirname(target), { recursive: true });
    if (isLinked) fs.symlinkSync(source, target);
    else if (fs.statSync(source).isDirectory()) await copyFolder(source, target);
    else fs.copyFileSync(source, target, fs.constants.COPYFILE_FICLONE);
  }
  // A pattern such as `data/` does not match a link, so an agent would see the link as a change of its own.
  const patterns = names.map((name) => `\n/${escapePattern(name)}`).join("");
  if (patterns) fs.appendFileSync(path.join(tree, ".git/info/exclude"), `${patterns}\n`);
}
