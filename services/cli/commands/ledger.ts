import { getLedger } from "../../operations/ledger.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleLedger(options: CommonOptions): Promise<void> {
  const result = await getLedger(options);
  printResult(options, result, () => result.markdown);
}
