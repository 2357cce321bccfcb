import { EXIT } from "../../../src/base/errors.js";
import { type Audit, formatAudit } from "../../../src/projections/audit.js";
import { auditChange, buildSarifReport } from "../../operations/audit.js";
import type { CommonOptions } from "../define.js";
import { runInterruptibly } from "../interrupts.js";
import { printJson, printResult } from "../output.js";

export default function handleAudit(options: CommonOptions & { base: string; sarif?: string | true }): Promise<number> {
  const { sarif } = options;
  function onResult(result: Audit): void {
    if (sarif === true) printJson(buildSarifReport(result));
    else printResult(options, result, () => formatAudit(result));
  }
  return runInterruptibly(async (signal) => {
    const { status } = await auditChange({ ...options, sarif: sarif === true ? undefined : sarif, signal, onResult });
    return status === "approved" ? EXIT.ok : EXIT.gaps;
  });
}
