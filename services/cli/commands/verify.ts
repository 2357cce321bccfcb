import { EXIT } from "../../../src/base/errors.js";
import { nameRunBranch } from "../../../src/model/refs.js";
import { type Verification, verifyRun } from "../../operations/verify.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

function formatVerification({ run, ok, events, commits, hash, problems, warnings }: Verification): string {
  const outcome = ok
    ? [
        `Run ${run} is verified.`,
        `  events:  ${events}, in one unbroken chain that ends in ${hash}`,
        commits === 0
          ? "  commits: none landed"
          : `  commits: ${commits} on ${nameRunBranch(run)}, each as the log approved it`,
      ]
    : [`Run ${run} is NOT verified.`, ...problems.map((problem) => `  ${problem}`)];
  return [...outcome, ...warnings.map((warning) => `warning: ${warning}`)].join("\n");
}

export default async function handleVerify(options: CommonOptions): Promise<number> {
  const result = await verifyRun(options);
  printResult(options, result, () => formatVerification(result));
  return result.ok ? EXIT.ok : EXIT.gaps;
}
