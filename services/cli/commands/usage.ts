import { usageText, usageView } from "../../../src/projections/usage.js";
import { loadLog } from "../../log/read.js";
import { printResult } from "../output.js";
import { type RecordOptions, openRecord } from "../record.js";

export default async function usage(options: RecordOptions): Promise<void> {
  const { files } = await openRecord(options);
  const view = usageView(loadLog(files.log).state);
  printResult(
    options,
    () => view,
    () => usageText(view),
  );
}
