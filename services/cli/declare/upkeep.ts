import { type Command, InvalidArgumentError } from "commander";
import { define, parseNonEmpty } from "../define.js";

function parseDays(text: string): number {
  if (/^\d{1,5}d?$/.test(text)) return parseInt(text);
  throw new InvalidArgumentError("Give a number of days, such as 0 or 30.");
}

export function declareUpkeep(program: Command): void {
  program.commandsGroup("Look after this machine:");
  define(program, {
    usage: "doctor",
    summary: "check git, the sandbox, the server and the agents, and say how to mend each",
    examples: ["doctor"],
    load: () => import("../commands/doctor.js"),
  }).option("--config <file>", "the config (default: countersign.config.* at the root)", parseNonEmpty);

  define(program, {
    usage: "clean",
    summary: "free checkouts, caches and old runs; work that has not landed stays",
    examples: ["clean --dry-run", "clean --older-than 2", "clean --run api-v2 --force"],
    load: () => import("../commands/clean.js"),
  })
    .option("--dry-run", "only show what would be removed")
    .option("--older-than <days>", "a run is old once it has been idle for this many days", parseDays, 14)
    .option("--run <id>", "remove this run alone, however recent", parseNonEmpty)
    .option("--force", "also remove runs that are unfinished or unmerged, or keep work that did not land");
}
