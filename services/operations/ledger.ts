import { formatLedgerEntry } from "../../src/projections/ledger.js";
import { readEvents } from "../log/read.js";
import type { RecordOptions } from "./options.js";
import { openRecord } from "./records/open.js";

/** Returns a run's ledger, in Markdown. */
export async function getLedger(options: RecordOptions): Promise<{ run: string; markdown: string }> {
  const { files } = await openRecord(options);
  return { run: files.id, markdown: Array.from(readEvents(files.log), formatLedgerEntry).join("") };
}
