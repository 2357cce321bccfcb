import { traceRun } from "../../operations/trace.js";
import { describeSentTrace } from "../../operations/traces/sent-trace.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleTrace(options: CommonOptions): Promise<void> {
  const sent = await traceRun(options);
  printResult(options, sent, () => describeSentTrace(sent));
}
