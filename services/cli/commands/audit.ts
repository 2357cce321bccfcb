import { EXIT } from "../../../src/base/errors.js";
import { formatHistoryAudit } from "../../../src/projections/audit-history.js";
import { type Audit, formatAudit } from "../../../src/projections/audit.js";
import { auditEachCommit } from "../../operations/audit-each.js";
import { auditChange, buildSarifReport } from "../../operations/audit.js";
import type { CommonOptions } from "../define.js";
import { runInterruptibly } from "../interrupts.js";
import { printJson, printResult, say } from "../output.js";

type Options = CommonOptions & { each?: boolean; sarif?: string | true };

async function auditHistory(options: Options, signal: AbortSignal): Promise<boolean> {
  const result = await auditEachCommit({ ...options, signal });
  printResult(options, result, () => formatHistoryAudit(result));
  return result.commits.every(({ status }) => status === "approved");
}

async function auditWhole(options: Options, signal: AbortSignal): Promise<boolean> {
  const said = new Set<string>();
  function onNotice(line: string): void {
    said.add(line);
    say(line);
  }
  function onResult(result: Audit): void {
    const notes = result.notes?.filter((note) => !said.has(`note: ${note}`));
    if (options.sarif === true) printJson(buildSarifReport(result));
    else printResult(options, result, () => formatAudit({ ...result, notes }));
  }
  const sarif = options.sarif === true ? undefined : options.sarif;
  return (await auditChange({ ...options, sarif, signal, onNotice, onResult })).status === "approved";
}

export default function handleAudit(options: Options): Promise<number> {
  const audit = options.each ? auditHistory : auditWhole;
  return runInterruptibly(async (signal) => ((await audit(options, signal)) ? EXIT.ok : EXIT.gaps));
}
