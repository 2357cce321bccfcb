// Reads plans in process, as `countersign plan --gate default --agent claude` would.
import fs from "node:fs";
import path from "node:path";
import { readPlanSource } from "../../services/inputs/plan-files.js";
import { readPlan } from "../../src/plan/read.js";
import { checkReadiness } from "../../src/plan/readiness.js";
import { resolvePlan } from "../../src/plan/resolve.js";
import { ROOT } from "./programs.js";

export const FIXTURES = path.join(ROOT, "test/fixtures/plans");
/** The fixtures that are one file each. */
export const PLAN_FILES = [...fs.readdirSync(FIXTURES).filter((name) => name.includes(".")), "gsd/01-01-PLAN.md"];

export function fixture(name: string): string {
  return readPlanSource(path.join(FIXTURES, name)).text;
}

export function planned(file: string, text = fixture(file), { siblings = [] as string[], ...flags } = {}) {
  const read = readPlan(file, text, { path: `specs/${file}`, folder: "specs", siblings, agents: ["claude", "codex"] });
  const resolved = resolvePlan(read, {
    flags: { agent: "claude", gate: "default", ...flags },
    config: {},
    installed: [],
  });
  const problems = [...resolved.problems, ...checkReadiness(resolved.plan.tasks, read).problems];
  const said = (severity) =>
    problems.filter((one) => one.severity === severity).map(({ line, message }) => `${line}: ${message}`);
  return { ...resolved.plan, read, resolved, format: read.format, errors: said("error"), warnings: said("warning") };
}

/** Lists each task that is to run with its needs, such as "b < a". */
export function order({ tasks }): string[] {
  return tasks
    .filter(({ omitted }) => !omitted)
    .map(({ id, needs }) => (needs.length > 0 ? `${id} < ${needs.join(" ")}` : id));
}
