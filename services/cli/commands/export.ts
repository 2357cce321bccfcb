import fs from "node:fs";
import path from "node:path";
import { BadInput } from "../../../src/base/errors.js";
import { count } from "../../../src/base/text/clip.js";
import { shellWord } from "../../../src/base/text/escape.js";
import { compact } from "../../../src/projections/amounts.js";
import { stepsText } from "../../../src/projections/next-steps.js";
import { packRun } from "../../operations/archive.js";
import type { RunOptions } from "../define.js";
import { openRun } from "../open.js";
import { printResult } from "../output.js";

export default async function exportRun(options: RunOptions, named?: string): Promise<void> {
  const { repository, files } = await openRun(options);
  const name = named ?? `${files.id}.countersign.tgz`;
  const file = path.resolve(name);
  if (fs.existsSync(file))
    throw new BadInput(`${name} exists, and is not overwritten. Remove it, or name another file.`);
  if (!fs.statSync(path.dirname(file), { throwIfNoEntry: false })?.isDirectory()) {
    throw new BadInput(`${path.dirname(file)} is no folder. Create it, or name another file.`);
  }
  const packed = await packRun(repository, files, file);
  const contents = `${count(packed.events, "event")}, ${count(packed.blobs, "blob")} and ${count(packed.commits, "commit")}`;
  const steps = Object.entries({ verify: "check it", replay: "fold it", ui: "look at it" }).map(([verb, why]) => ({
    command: `countersign ${verb} --log ${shellWord(name)}`,
    why: `${why}, with no repository`,
  }));
  printResult(
    options,
    () => packed,
    () =>
      `Wrote ${name} (${compact(packed.bytes)} bytes): ${contents} of the run ${packed.run}.\n\n${stepsText(steps)}`,
  );
}
