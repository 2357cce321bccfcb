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
    usage: "draft [goal]",
    summary: "have an agent write a plan for a sentence, a file or an issue",
    examples: ['draft "Move the API to /v2" --gate "npm test" --write plan.yaml', "draft --issue 41 --write plan.yaml"],
    load: () => import("../commands/draft.js"),
  })
    .requiredOption("--write <file>", "save the plan in this new file", parseNonEmpty)
    .option("--issue <n>", "take the goal from this issue: a number or an address", parseNonEmpty)
    .option("--agent <name>", "the agent that drafts the plan, and then does its tasks", parseNonEmpty)
    .option("--gate <command>", "the gate of every task", parseNonEmpty)
    .option("--setup <command>", "the command that prepares each checkout", parseNonEmpty)
    .option("--config <file>", "the config (default: countersign.config.* at the root)", parseNonEmpty);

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
