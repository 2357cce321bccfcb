import { formatUsage } from "../../../src/projections/usage.js";
import { getUsage } from "../../operations/usage.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleUsage(options: CommonOptions): Promise<void> {
  const view = await getUsage(options);
  printResult(options, view, () => formatUsage(view));
}
