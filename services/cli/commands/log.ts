import { formatJson } from "../../../src/base/text/json.js";
import { formatEventLine } from "../../../src/projections/changes.js";
import { readRunLog } from "../../operations/log.js";
import type { CommonOptions } from "../define.js";
import { printLines } from "../output.js";

export default async function handleLog(options: CommonOptions): Promise<void> {
  for await (const events of readRunLog(options)) {
    await printLines(events, (event) => (options.json ? formatJson(event) : formatEventLine(event)));
    if (process.stdout.destroyed) return;
  }
}
