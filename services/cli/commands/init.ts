import fs from "node:fs";
import path from "node:path";
import { shellWord } from "../../../src/base/text/escape.js";
import { CONFIG_NAMES } from "../../../src/config/schema.js";
import { starterConfig, starterPlan } from "../../../src/plan/starter.js";
import { displayName } from "../../config/user-files.js";
import { openRepository } from "../../git/repository.js";
import { detectAt, installedAgents } from "../../inputs/inputs.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function init(options: CommonOptions): Promise<void> {
  const { root } = await openRepository(process.cwd());
  const found = detectAt(root);
  const config = CONFIG_NAMES.find((name) => fs.existsSync(path.join(root, name))) ?? "countersign.config.yaml";
  const starters = { "plan.yaml": starterPlan(found), [config]: starterConfig(installedAgents()[0] ?? "claude") };
  const [written, kept] = [[] as string[], [] as string[]];
  for (const [name, text] of Object.entries(starters)) {
    const file = path.join(root, name);
    const exists = fs.existsSync(file);
    if (!exists) fs.writeFileSync(file, text, { flag: "wx" });
    (exists ? kept : written).push(displayName(file));
  }
  const plan = shellWord(displayName(path.join(root, "plan.yaml")));
  const lines = [
    ...written.map((file) => `Wrote ${file}`),
    ...kept.map((file) => `Left ${file} as it is`),
    found.test === undefined ? "Found no test command: give the plan a gate." : `Found the test command: ${found.test}`,
    ...(found.setup === undefined ? [] : [`Found the setup command: ${found.setup}`]),
    `\nNext: write your tasks into ${plan}, then\n  countersign run ${plan}`,
  ];
  printResult(
    options,
    () => ({ written, kept, found }),
    () => lines.join("\n"),
  );
}
