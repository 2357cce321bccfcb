import { EXIT } from "../../../src/base/errors.js";
import { formatCount } from "../../../src/base/text/clip.js";
import { indentText } from "../../../src/base/text/escape.js";
import { checkSetup } from "../../operations/doctor.js";
import type { DoctorCheck } from "../../operations/upkeep/check.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

function formatChecks(checks: readonly DoctorCheck[]): string {
  const problems = checks.filter(({ status }) => status === "problem").length;
  const width = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.map(({ name, status, message, cure = "" }) => {
    const start = `${status.padEnd(7)}  ${name.padEnd(width)}  `;
    return start + indentText(`${message}\n${cure}`, start.length).trimStart();
  });
  return [
    ...lines,
    "",
    problems > 0 ? `${formatCount(problems, "problem")} would stop a run.` : "A run can start.",
  ].join("\n");
}

export default async function handleDoctor(options: CommonOptions): Promise<number> {
  const result = await checkSetup(options);
  printResult(options, result, () => formatChecks(result.checks));
  return result.ok ? EXIT.ok : EXIT.gaps;
}
