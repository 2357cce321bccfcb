import fs from "node:fs";
import path from "node:path";
import { BadInput, messageOf } from "../../../src/base/errors.js";
import { auditText } from "../../../src/projections/audit.js";
import { sarifOf } from "../../../src/projections/sarif.js";
import { openRepository } from "../../git/repository.js";
import { type AuditRequest, auditBranch } from "../../operations/audit/branch.js";
import { VERSION } from "../../system/version.js";
import type { CommonOptions } from "../define.js";
import { interruptibly } from "../interrupts.js";
import { jsonText, printJson, printResult, say } from "../output.js";

export default async function audit(
  options: CommonOptions & AuditRequest & { sarif?: string | true },
): Promise<number> {
  const { sarif } = options;
  if (typeof sarif === "string" && !fs.existsSync(path.dirname(path.resolve(sarif)))) {
    throw new BadInput(`--sarif ${sarif}: its folder does not exist. Make it, or name another file.`);
  }
  const repository = await openRepository(process.cwd());
  return interruptibly(async (signal) => {
    const result = await auditBranch(repository, options, signal, say);
    if (sarif === true) printJson(sarifOf(result, VERSION));
    else
      printResult(
        options,
        () => result,
        () => auditText(result),
      );
    try {
      if (typeof sarif === "string") fs.writeFileSync(sarif, `${jsonText(sarifOf(result, VERSION), 2)}\n`);
    } catch (error) {
      throw new BadInput(`--sarif ${sarif} cannot be written: ${messageOf(error)}. Name another file.`);
    }
    return result.status === "approved" ? 0 : 1;
  });
}
