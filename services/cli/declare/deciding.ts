import type { Command } from "commander";
import { define, parseNonEmpty, parseWholeNumber } from "../define.js";

export function declareDeciding(program: Command): void {
  program.commandsGroup("Go on with a run:");
  define(program, {
    usage: "approve <task>",
    summary: "approve what a task waits on, once",
    examples: ["approve train", "approve train --done", "approve train --done --from my-branch"],
    aboutRun: true,
    load: () => import("../commands/approve.js"),
  })
    .option("--done", "you ran it yourself: take its outputs from your checkout, and gate them")
    .option("--from <ref>", "with --done: take its changes from this commit", parseNonEmpty);

  define(program, {
    usage: "reject <task> [reason]",
    summary: "fail a task that waits",
    examples: ['reject train "too dear for what it shows"'],
    aboutRun: true,
    load: () => import("../commands/reject.js"),
  }).option("--reason <text>", "the reason, as an option", parseNonEmpty);

  define(program, {
    usage: "retry [tasks...]",
    summary: "give tasks new attempts, and reopen what they held up",
    examples: ['retry parser --note "dates are day first"', "retry parser --from my-fix", "retry --all"],
    aboutRun: true,
    load: () => import("../commands/retry.js"),
  })
    .option("--all", "every task that has failed or is blocked")
    .option("--note <text>", "put this in each agent's brief", parseNonEmpty)
    .option("--from <ref>", "validate the work at this commit in place of an agent's", parseNonEmpty);

  define(program, {
    usage: "tell <task> <text...>",
    summary: "pass a message to a task's agent, at its next call or brief",
    examples: ['tell parser "reuse src/dates.js"'],
    aboutRun: true,
    load: () => import("../commands/tell.js"),
  });

  define(program, {
    usage: "amend <plan>",
    summary: "show how a plan differs from the run's, and apply that",
    examples: ["amend plan.yaml --dry-run", "amend plan.yaml"],
    aboutRun: true,
    load: () => import("../commands/amend.js"),
  }).option("--dry-run", "only show the differences");

  define(program, {
    usage: "adopt",
    summary: "audit the commits that people added to the run's branch or pull request, and take them in",
    examples: ["adopt", "adopt --changes-tests"],
    aboutRun: true,
    load: () => import("../commands/adopt.js"),
  })
    .option("--gate <command>", "a command that must pass, besides those of the run", parseNonEmpty)
    .option("--changes-tests", "they may change or remove existing tests")
    .option("--waive", "waive the objections that a person may waive; never a failed gate");

  define(program, {
    usage: "cancel",
    summary: "stop a run for good, and keep its work",
    examples: ["cancel", 'cancel --reason "wrong branch"'],
    aboutRun: true,
    load: () => import("../commands/cancel.js"),
  }).option("--reason <text>", "why, for the log", parseNonEmpty);

  define(program, {
    usage: "fork",
    summary: "make a new run from an event of this one, or from its landed work on a new base",
    examples: ["fork --id rebased --onto main", "fork --id again --at 42 --config other.yaml"],
    aboutRun: true,
    load: () => import("../commands/fork.js"),
  })
    .requiredOption("--id <id>", "the new run's id")
    .option("--at <seq>", "share the past up to this event", parseWholeNumber)
    .option("--onto <ref>", "validate the landed changes again on this commit, without agents", parseNonEmpty)
    .option("--config <file>", "go on with this config", parseNonEmpty)
    .option("--plan <file>", "go on with this plan, as after amend", parseNonEmpty);
}
