import { formatCount } from "../../../src/base/text/clip.js";
import { quoteForShell } from "../../../src/base/text/escape.js";
import { formatCompact } from "../../../src/projections/amounts.js";
import { formatSteps } from "../../../src/projections/step-list.js";
import { exportRun } from "../../operations/export.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleExport(options: CommonOptions, file?: string): Promise<void> {
  const { view: packed, name } = await exportRun({ ...options, file });
  const contents = `${formatCount(packed.events, "event")}, ${formatCount(packed.blobs, "blob")} and ${formatCount(packed.commits, "commit")}`;
  const steps = Object.entries({ verify: "check it", replay: "fold it", ui: "look at it" }).map(([verb, why]) => ({
    command: `countersign ${verb} --log ${quoteForShell(name)}`,
    why: `${why}, with no repository`,
  }));
  printResult(
    options,
    packed,
    () =>
      `Wrote ${name} (${formatCompact(packed.bytes)} bytes): ${contents} of the run ${packed.run}.\n\n${formatSteps(steps)}`,
  );
}
