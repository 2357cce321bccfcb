import { quoteForShell } from "../../../src/base/text/escape.js";
import { initProject } from "../../operations/init.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleInit(options: CommonOptions): Promise<void> {
  const result = await initProject(options);
  const { written, kept, found } = result.view;
  const plan = quoteForShell(result.plan);
  const lines = [
    ...written.map((file) => `Wrote ${file}`),
    ...kept.map((file) => `Left ${file} as it is`),
    found.test === undefined ? "Found no test command: give the plan a gate." : `Found the test command: ${found.test}`,
    ...(found.setup === undefined ? [] : [`Found the setup command: ${found.setup}`]),
    `\nNext: write your tasks into ${plan}, then\n  countersign run ${plan}`,
  ];
  printResult(options, result.view, () => lines.join("\n"));
}
