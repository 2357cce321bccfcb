import fs from "node:fs";
import { BadInput, EXIT, codeOf, messageOf } from "../../../src/base/errors.js";
import { shellWord } from "../../../src/base/text/escape.js";
import { type Problem, Problems, errorsIn, formatProblem } from "../../../src/documents/problems.js";
import type { Flags } from "../../../src/model/flags.js";
import { wavesOf } from "../../../src/plan/graph.js";
import { overviewText } from "../../../src/plan/overview.js";
import { nativeJson, nativeYaml } from "../../../src/plan/write.js";
import { findRepository } from "../../git/repository.js";
import { type RunInputs, gatherInputs, readPlanSource } from "../../inputs/inputs.js";
import type { CommonOptions } from "../define.js";
import { print, printJson, say } from "../output.js";

interface Options extends CommonOptions, Pick<Flags, "agent" | "gate" | "only" | "allowTbd"> {
  config?: string;
  write?: string;
}

export default async function plan(options: Options, named: string): Promise<number> {
  const root = (await findRepository(process.cwd()))?.root ?? process.cwd();
  let inputs: RunInputs | undefined;
  let problems: readonly Problem[];
  try {
    const flags = { agent: options.agent, gate: options.gate, only: options.only, allowTbd: options.allowTbd };
    inputs = await gatherInputs(readPlanSource(named), { root, config: options.config, flags, agentOptional: true });
    ({ problems } = inputs);
  } catch (error) {
    if (!(error instanceof Problems)) throw error;
    ({ problems } = error);
  }
  const sound = errorsIn(problems).length === 0;
  if (inputs && sound && options.write !== undefined)
    save(options.write, (/\.json$/i.test(options.write) ? nativeJson : nativeYaml)(inputs));
  if (problems.length > 0) say(sound ? problems.map(formatProblem).join("\n") : new Problems(problems).message);
  if (options.json) {
    printJson({
      format: inputs?.format ?? null,
      name: inputs?.plan.name ?? null,
      tasks: inputs?.plan.tasks ?? [],
      problems,
      waves: wavesOf(inputs?.plan.tasks.filter(({ omitted }) => omitted === undefined) ?? []),
      decisions: inputs?.plan.decisions ?? [],
      assumptions: inputs ? [...inputs.plan.assumptions, ...inputs.plan.assumed] : [],
      validation: inputs?.plan.validation ?? null,
    });
  } else if (inputs && sound) {
    print(`${overviewText(inputs.plan, inputs.format)}\n\nNext:\n  countersign run ${runArguments(options, named)}`);
  }
  return sound ? EXIT.ok : EXIT.badInput;
}

/** A plan that was written holds the agent and the gate already. */
function runArguments({ write, agent, gate, config, only = [], allowTbd }: Options, named: string): string {
  const given = Object.entries({ ...(write === undefined && { agent, gate }), config });
  const flags = [...given, ...only.map((task) => ["only", task])].flatMap(([flag, value]) =>
    value ? [`--${flag}`, value] : [],
  );
  return [write ?? named, ...flags, ...(allowTbd ? ["--allow-tbd"] : [])].map(shellWord).join(" ");
}

function save(file: string, text: string): void {
  try {
    fs.writeFileSync(file, text, { flag: "wx" });
  } catch (error) {
    const cause = codeOf(error) === "EEXIST" ? "it exists, and is not overwritten" : messageOf(error);
    throw new BadInput(`--write ${file}: ${cause}. Name another file.`);
  }
}
