import { BadInput } from "../../../src/base/errors.js";
import { type ProcessLog, readClusterLogs } from "../../operations/cluster-logs.js";
import type { CommonOptions } from "../define.js";
import { print, printResult } from "../output.js";

const labelLines = ({ name, lines }: ProcessLog): string[] => lines.map((line) => `${name.padEnd(14)} | ${line}`);

export default async function handleClusterLogs(
  options: CommonOptions & { follow?: boolean },
  name?: string,
): Promise<void> {
  if (options.follow && options.json) throw new BadInput("--json prints one value, so it cannot --follow. Drop one.");
  let first = true;
  for await (const view of readClusterLogs({ ...options, name })) {
    const lines = view.logs.flatMap(labelLines);
    if (first) printResult(options, view, () => lines.join("\n"));
    else for (const line of lines) print(line);
    first = false;
    if (!process.stdout.writable) return;
  }
}
