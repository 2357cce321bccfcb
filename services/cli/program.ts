import { Command, Help } from "commander";
import { BadInput } from "../../src/base/errors.js";
import { VERSION } from "../system/version.js";
import { declareAuditing } from "./declare/auditing.js";
import { declareClustering } from "./declare/clustering.js";
import { declareDeciding } from "./declare/deciding.js";
import { declareInspection } from "./declare/inspection.js";
import { declarePlanning } from "./declare/planning.js";
import { declareRunning } from "./declare/running.js";
import { declareUpkeep } from "./declare/upkeep.js";

/** The commands that a newcomer needs, in the order in which the help lists them first. */
const FIRST_COMMANDS = ["hook", "audit", "do", "run", "show", "pr"];

const EPILOGUE = `
Examples:
  countersign hook install claude   audit each turn of the agent that you drive
  countersign do "GOAL"             have an agent do one audited task
  countersign pr                    open a pull request for the latest run
  countersign init                  write a starter plan and config
  countersign run plan.yaml         run it; the same command resumes it

Exit codes: 0 done, 1 gaps, 2 bad input, 3 waiting for a person, 4 cannot go on.`;

export function buildProgram(): Command {
  const program = new Command("countersign")
    .description("Audits the work of coding agents, and lets nothing land until the auditor has approved it.")
    .version(VERSION)
    .option("-C <dir>", "work as if started in this folder")
    .option("--json", "print one JSON value on standard output")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see the usage.")
    .addHelpText("after", EPILOGUE)
    .exitOverride()
    .hook("preAction", () => enter(program.opts<{ C?: string }>().C));
  declareRunning(program);
  declareDeciding(program);
  declarePlanning(program);
  declareInspection(program);
  declareAuditing(program);
  declareClustering(program);
  declareUpkeep(program);
  program.helpCommand(true);
  listFirst(program, "Start here:", FIRST_COMMANDS);
  return program;
}

function listFirst(program: Command, heading: string, names: readonly string[]): void {
  const first = names.flatMap((name) => program.commands.filter((command) => command.name() === name));
  for (const command of first) command.helpGroup(heading);
  const visibleCommands = (parent: Command): Command[] => [
    ...new Set([...first, ...new Help().visibleCommands(parent)]),
  ];
  program.configureHelp({ ...program.configureHelp(), visibleCommands });
}

function enter(folder: string | undefined): void {
  try {
    if (folder !== undefined) process.chdir(folder);
  } catch {
    throw new BadInput(`-C ${folder}: there is no such folder. Check the path.`);
  }
}
