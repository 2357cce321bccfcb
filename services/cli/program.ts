import { Command } from "commander";
import { BadInput } from "../../src/base/errors.js";
import { VERSION } from "../system/version.js";
import { declareAuditing } from "./declare/auditing.js";
import { declareClustering } from "./declare/clustering.js";
import { declareDeciding } from "./declare/deciding.js";
import { declareInspection } from "./declare/inspection.js";
import { declarePlanning } from "./declare/planning.js";
import { declareRunning } from "./declare/running.js";
import { declareUpkeep } from "./declare/upkeep.js";

const EPILOGUE = `
Examples:
  countersign init                  write a starter plan and config
  countersign run plan.yaml         run it; the same command resumes it
  countersign show TASK             why a task stands where it does

Exit codes: 0 done, 1 gaps, 2 bad input, 3 waiting for a person, 4 cannot go on.`;

export function buildProgram(): Command {
  const program = new Command("countersign")
    .description(
      "Runs a plan with coding agents, and lets nothing land until an independent auditor has countersigned it.",
    )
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
  return program;
}

function enter(folder: string | undefined): void {
  try {
    if (folder !== undefined) process.chdir(folder);
  } catch {
    throw new BadInput(`-C ${folder}: there is no such folder. Check the path.`);
  }
}
