import { count } from "../../../src/base/text/clip.js";
import { indented } from "../../../src/base/text/escape.js";
import { runDoctorChecks } from "../../operations/upkeep/doctor.js";
import { maskDeep } from "../../secrets/known.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function doctor(options: CommonOptions & { config?: string }): Promise<number> {
  const checks = maskDeep(await runDoctorChecks(options.config));
  const problems = checks.filter(({ status }) => status === "problem").length;
  const text = (): string => {
    const width = Math.max(...checks.map(({ name }) => name.length));
    const lines = checks.map(({ name, status, message, cure = "" }) => {
      const start = `${status.padEnd(7)}  ${name.padEnd(width)}  `;
      return start + indented(`${message}\n${cure}`, start.length).trimStart();
    });
    return [...lines, "", problems > 0 ? `${count(problems, "problem")} would stop a run.` : "A run can start."].join(
      "\n",
    );
  };
  printResult(options, () => ({ ok: problems === 0, checks }), text);
  return problems > 0 ? 1 : 0;
}
