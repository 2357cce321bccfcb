import { ledgerText } from "../../../src/projections/ledger.js";
import { readEvents } from "../../log/read.js";
import { printResult } from "../output.js";
import { type RecordOptions, openRecord } from "../record.js";

export default async function ledger(options: RecordOptions): Promise<void> {
  const { files } = await openRecord(options);
  const markdown = Array.from(readEvents(files.log), ledgerText).join("");
  printResult(
    options,
    () => ({ run: files.id, markdown }),
    () => markdown,
  );
}
