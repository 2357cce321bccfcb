import fs from "node:fs";
import path from "node:path";
import { CONFIG_NAMES } from "../../src/config/schema.js";
import type { Detected } from "../../src/plan/detect/project.js";
import { formatStarterConfig, formatStarterPlan } from "../../src/plan/starter.js";
import { toDisplayName } from "../config/user-files.js";
import { openRepository } from "../git/repository.js";
import { listInstalledAgents } from "../inputs/inputs.js";
import { detectProjectCommands } from "../inputs/project-commands.js";
import type { OperationOptions } from "./options.js";

export interface InitResult {
  view: { written: string[]; kept: string[]; found: Detected };
  /** The plan's file, as the user would type it. */
  plan: string;
}

/** Writes a starter plan and config, but overwrites no file. */
export async function initProject({ cwd }: OperationOptions): Promise<InitResult> {
  const { root } = await openRepository(cwd);
  const found = await detectProjectCommands(root);
  const config = CONFIG_NAMES.find((name) => fs.existsSync(path.join(root, name))) ?? "countersign.config.yaml";
  const starters = {
    "plan.yaml": formatStarterPlan(found),
    [config]: formatStarterConfig(listInstalledAgents()[0] ?? "claude"),
  };
  const [written, kept] = [[] as string[], [] as string[]];
  for (const [name, text] of Object.entries(starters)) {
    const file = path.join(root, name);
    const exists = fs.existsSync(file);
    if (!exists) fs.writeFileSync(file, text, { flag: "wx" });
    (exists ? kept : written).push(toDisplayName(file, cwd));
  }
  return { view: { written, kept, found }, plan: toDisplayName(path.join(root, "plan.yaml"), cwd) };
}
