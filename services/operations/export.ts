import fs from "node:fs";
import path from "node:path";
import { BadInput } from "../../src/base/errors.js";
import type { RunOptions } from "./options.js";
import { type Packed, packRun } from "./records/archive.js";
import { openRun } from "./records/open.js";

/** Packs a run's log, blobs and commits into one file. `name` is the file as the user would type it. */
export async function exportRun(options: RunOptions & { file?: string }): Promise<{ view: Packed; name: string }> {
  const { repository, files } = await openRun(options);
  const name = options.file ?? `${files.id}.countersign.tgz`;
  const file = path.resolve(options.cwd, name);
  if (fs.existsSync(file))
    throw new BadInput(`${name} exists, and is not overwritten. Remove it, or name another file.`);
  if (!fs.statSync(path.dirname(file), { throwIfNoEntry: false })?.isDirectory()) {
    throw new BadInput(`${path.dirname(file)} is no folder. Create it, or name another file.`);
  }
  return { view: await packRun(repository, files, file), name };
}
