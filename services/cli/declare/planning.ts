import type { Command } from "commander";
import { collect, define, parseNonEmpty } from "../define.js";

export function declarePlanning(program: Command): void {
  program.commandsGroup("Write a plan:");
  define(program, {
    usage: "init",
    summary: "write a commented starter plan and config",
    examples: ["init"],
    load: () => import("../commands/init.js"),
  });

  define(program, {
    usage: "plan <plan>",
    summary: "check a plan, with no repository and no agent",
    examples: ["plan plan.yaml", 'plan specs/001-search/tasks.md --gate "npm test" --write plan.yaml'],
    load: () => import("../commands/plan.js"),
  })
    .option("--agent <name>", "the agent for tasks that name none", parseNonEmpty)
    .option("--gate <command>", "the gate for tasks that have none", parseNonEmpty)
    .option("--config <file>", "the config (default: countersign.config.* at the root)", parseNonEmpty)
    .option("--only <task>", "show this task and what it needs; may be repeated", collect)
    .option("--allow-tbd", "accept tasks that are still mostly [TBD]")
    .option("--write <file>", "save it as native YAML", parseNonEmpty);

  define(program, {
    usage: "sync",
    summary: "write a run's done marks and accepted amendments back into its plan",
    examples: ["sync", "sync --run api-v2"],
    aboutRun: true,
    load: () => import("../commands/sync.js"),
  });
}
