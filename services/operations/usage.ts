import { buildUsageView } from "../../src/projections/usage.js";
import { loadLog } from "../log/read.js";
import type { RecordOptions } from "./options.js";
import { openRecord } from "./records/open.js";

/** Returns a run's tokens, cost and time, by phase, task and model. */
export async function getUsage(options: RecordOptions): Promise<ReturnType<typeof buildUsageView>> {
  const { files } = await openRecord(options);
  return buildUsageView(loadLog(files.log).state);
}
