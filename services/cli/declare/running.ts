import type { Command } from "commander";
import { collect, define, parseNonEmpty, parseTimeSpan, parseWholeNumber } from "../define.js";

const MAX_WAIT = [
  "--max-wait <time>",
  "exit 3 once every account has rested this long (default: wait)",
  parseTimeSpan,
] as const;

function addRunFlags(command: Command): void {
  command
    .option("--id <id>", "the run's id (default: from the plan's name)")
    .option("--agent <name>", "the agent for tasks that name none", parseNonEmpty)
    .option("--gate <command>", "the gate for tasks that have none", parseNonEmpty)
    .option("--setup <command>", "the command that prepares each checkout", parseNonEmpty)
    .option("-j, --concurrency <n>", "how many tasks run at once (default: 4)", parseWholeNumber)
    .option("--only <task>", "run this task and what it needs: an id or a unique prefix; may be repeated", collect)
    .option("--allow-tbd", "run tasks that are still mostly [TBD]")
    .option("--base <ref>", "start from this commit (default: HEAD)", parseNonEmpty)
    .option("--config <file>", "the config (default: countersign.config.* at the root)", parseNonEmpty)
    .option("--ledger <file>", "keep the ledger in this file too", parseNonEmpty)
    .option(...MAX_WAIT)
    .option("--approve <task>", "approve this human_gate task's command in advance (repeatable)", collect)
    .option("--allow-red", "start although the shared gate fails on the base")
    .option("--cluster", "have this repository's cluster run it; it then outlives this command")
    .option("--new", "start a new run although this plan has one");
}

export function declareRunning(program: Command): void {
  program.commandsGroup("Go on with a run:");
  addRunFlags(
    define(program, {
      usage: "run <plan>",
      summary: "run a plan from HEAD, or resume its run",
      examples: [
        "run plan.yaml",
        'run plan.yaml --agent claude --gate "npm test" --setup "npm ci"',
        "run plan.yaml --new -j 2",
      ],
      load: () => import("../commands/run.js"),
    }),
  );

  const doCommand = define(program, {
    usage: "do [goal]",
    summary: "run a sentence, a file or an issue as one task",
    examples: [
      'do "Make the date parser accept leap years" --gate "npm test"',
      "do --issue 41",
      'do notes.md --files "src/**"',
    ],
    load: () => import("../commands/do.js"),
  })
    .option("--issue <n>", "take the goal from this issue: a number or an address", parseNonEmpty)
    .option("--files <glob>", "a path that it may change; may be repeated (default: those of its proposal)", collect);
  addRunFlags(doCommand);

  define(program, {
    usage: "resume",
    summary: "go on with a run from its log",
    examples: ["resume", "resume --run api-v2 --reload"],
    aboutRun: true,
    load: () => import("../commands/resume.js"),
  })
    .option(...MAX_WAIT)
    .option("--cluster", "go on in this repository's cluster (default: there if that had the run)")
    .option("--reload", "read the config and the policies again")
    .option("--config <file>", "with --reload: the config to read", parseNonEmpty);

  define(program, {
    usage: "pr",
    summary: "push the run's work, and open or update its pull request",
    examples: ["pr", "pr --base develop", "pr --remote origin --base upstream/main"],
    aboutRun: true,
    load: () => import("../commands/pr.js"),
  })
    .option("--remote <name>", "the remote to push to (default: where git would push, or origin)", parseNonEmpty)
    .option("--base <branch>", "the target, as BRANCH or REMOTE/BRANCH (default: where the run started)", parseNonEmpty)
    .option("--branch <name>", "the name to push under (default: the run's branch)", parseNonEmpty);
}
