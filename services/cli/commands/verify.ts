import { EXIT } from "../../../src/base/errors.js";
import { runBranch } from "../../../src/model/refs.js";
import { type Verification, verifyRun } from "../../operations/verify.js";
import { printResult } from "../output.js";
import { type RecordOptions, openRecord } from "../record.js";

function textOf({ run, ok, events, commits, hash, problems, warnings }: Verification): string {
  const outcome = ok
    ? [
        `Run ${run} is verified.`,
        `  events:  ${events}, in one unbroken chain that ends in ${hash}`,
        `  commits: ${commits} on ${runBranch(run)}, each as the log approved it`,
      ]
    : [`Run ${run} is NOT verified.`, ...problems.map((problem) => `  ${problem}`)];
  return [...outcome, ...warnings.map((warning) => `warning: ${warning}`)].join("\n");
}

export default async function verify(options: RecordOptions): Promise<number> {
  const { commits, files } = await openRecord(options);
  const result = await verifyRun(await commits(), files);
  printResult(
    options,
    () => result,
    () => textOf(result),
  );
  return result.ok ? EXIT.ok : EXIT.gaps;
}
