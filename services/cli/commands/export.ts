import { count } from "../../../src/base/text/clip.js";
import { shellWord } from "../../../src/base/text/escape.js";
import { compact } from "../../../src/projections/amounts.js";
import { stepsText } from "../../../src/projections/next-steps.js";
import { exportRun } from "../../operations/export.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function exportCommand(options: CommonOptions, file?: string): Promise<void> {
  const { view: packed, name } = await exportRun({ ...options, file });
  const contents = `${count(packed.events, "event")}, ${count(packed.blobs, "blob")} and ${count(packed.commits, "commit")}`;
  const steps = Object.entries({ verify: "check it", replay: "fold it", ui: "look at it" }).map(([verb, why]) => ({
    command: `countersign ${verb} --log ${shellWord(name)}`,
    why: `${why}, with no repository`,
  }));
  printResult(
    options,
    packed,
    () =>
      `Wrote ${name} (${compact(packed.bytes)} bytes): ${contents} of the run ${packed.run}.\n\n${stepsText(steps)}`,
  );
}
