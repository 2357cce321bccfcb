import fs from "node:fs";
import path from "node:path";
import { BadInput, describeError } from "../../src/base/errors.js";
import { formatJson } from "../../src/base/text/json.js";
import type { Audit } from "../../src/projections/audit.js";
import { buildSarif } from "../../src/projections/sarif.js";
import { openRepository } from "../git/repository.js";
import { VERSION } from "../system/version.js";
import { type AuditRequest, auditBranch } from "./audit/branch.js";
import { type OperationOptions, ignoreNotice, resolveOption } from "./options.js";

export interface AuditOptions extends OperationOptions, Omit<AuditRequest, "head"> {
  head?: string;
  /** A file to write the findings to, as SARIF. */
  sarif?: string;
  signal?: AbortSignal;
  /** Receives the result before the SARIF file is written, so that a failure to write does not lose it. */
  onResult?: (result: Audit) => void;
}

/** Validates a change that anyone made, with no plan and no agent. */
export async function auditChange(options: AuditOptions): Promise<Audit> {
  const { cwd, sarif, head = "HEAD", signal = new AbortController().signal, onNotice = ignoreNotice } = options;
  const file = resolveOption(cwd, sarif);
  if (file !== undefined && !fs.existsSync(path.dirname(file))) {
    throw new BadInput(`--sarif ${sarif}: its folder does not exist. Make it, or name another file.`);
  }
  const config = resolveOption(cwd, options.config);
  const result = await auditBranch(await openRepository(cwd), { ...options, head, config }, signal, onNotice);
  options.onResult?.(result);
  try {
    if (file !== undefined) fs.writeFileSync(file, `${formatJson(buildSarifReport(result), 2)}\n`);
  } catch (error) {
    throw new BadInput(`--sarif ${sarif} cannot be written: ${describeError(error)}. Name another file.`);
  }
  return result;
}

export function buildSarifReport(result: Audit): object {
  return buildSarif(result, VERSION);
}
