import { toOneLine } from "../../../src/base/text/escape.js";
import { formatJson } from "../../../src/base/text/json.js";
import { formatEntry } from "../../../src/projections/transcript.js";
import { type TailItem, tailTask } from "../../operations/tail.js";
import type { CommonOptions } from "../define.js";
import { printLines } from "../output.js";

/** The event that follows an `end` entry says the same, so that entry is left out. */
function formatItem(item: TailItem): string[] {
  if (item.kind === "event") return [`${new Date(item.at).toTimeString().slice(0, 8)} ${toOneLine(item.text, 1000)}`];
  const heading = item.number === 1 && item.kind !== "end" ? [`  (${toOneLine(item.phase)} phase)`] : [];
  return item.kind === "end" ? [] : [...heading, ...formatEntry(item).map((line) => `  ${line}`)];
}

/** With `--json` it prints one list, with an item on each line, so that the output can be read whole or as it comes. */
export default async function handleTail(options: CommonOptions, task: string): Promise<void> {
  let count = 0;
  const format = options.json ? (item: TailItem) => `${count++ === 0 ? "[" : ","}${formatJson(item)}` : formatItem;
  for await (const items of tailTask({ ...options, task })) {
    await printLines(items.flatMap(format), String);
    if (process.stdout.destroyed) return;
  }
  if (options.json) await printLines([count === 0 ? "[]" : "]"], String);
}
