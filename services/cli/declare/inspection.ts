import { type Command, InvalidArgumentError } from "commander";
import { collect, define, parseNonEmpty, parseWholeNumber } from "../define.js";

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a port from 0 to 65535.");
  return Number(text);
}

export function declareInspection(program: Command): void {
  program.commandsGroup("Look at a run:");
  define(program, {
    usage: "status",
    summary: "the state of a run and its tasks",
    examples: ["status", "status --run api-v2 --json"],
    aboutRun: "or file",
    load: () => import("../commands/status.js"),
  });

  define(program, {
    usage: "show <task>",
    summary: "why a task stands where it does",
    examples: ["show routes", "show routes --full"],
    aboutRun: "or file",
    load: () => import("../commands/show.js"),
  }).option("--full", "every attempt, with its whole diff, output and transcripts");

  define(program, {
    usage: "tail <task>",
    summary: "what a task's agent has said and done, then live until the task ends",
    examples: ["tail routes", "tail routes --json"],
    aboutRun: "or file",
    load: () => import("../commands/tail.js"),
  });

  define(program, {
    usage: "report",
    summary: "the final report",
    examples: ["report", "report --markdown | gh pr create --title API --body-file -"],
    aboutRun: "or file",
    load: () => import("../commands/report.js"),
  }).option("--markdown", "as the description of a pull request");

  define(program, {
    usage: "usage",
    summary: "tokens, cost and time by phase, task and model",
    examples: ["usage", "usage --run api-v2 --json"],
    aboutRun: "or file",
    load: () => import("../commands/usage.js"),
  });

  define(program, {
    usage: "ledger",
    summary: "the ledger, in Markdown",
    examples: ["ledger > progress.md"],
    aboutRun: "or file",
    load: () => import("../commands/ledger.js"),
  });

  define(program, {
    usage: "log",
    summary: "the events, one a line",
    examples: ["log --follow", "log --task routes --type action", "log --json"],
    aboutRun: "or file",
    load: () => import("../commands/log.js"),
  })
    .option("-f, --follow", "go on printing until the run comes to rest")
    .option("--task <id>", "only this task's events; may be repeated", collect)
    .option("--type <type>", "only this type, such as task.landed or gate; may be repeated", collect);

  define(program, {
    usage: "verify",
    summary: "check the log's chain, and that the branch holds just what it approved",
    examples: ["verify", "verify --run api-v2 --json"],
    aboutRun: "or file",
    load: () => import("../commands/verify.js"),
  });

  define(program, {
    usage: "replay",
    summary: "the run state from the events alone",
    examples: [
      "replay --until 12",
      "replay --step",
      "replay --policy no-console.ts",
      "replay --log api-v2.countersign.tgz",
    ],
    aboutRun: "or file",
    load: () => import("../commands/replay.js"),
  })
    .option("--until <seq>", "stop after this event", parseWholeNumber)
    .option("--step", "show each event and what it changed")
    .option("--policy <file>", "show which verdicts one more policy would have changed", parseNonEmpty);

  define(program, {
    usage: "ui",
    summary: "the dashboard, on loopback",
    examples: ["ui", "ui --port 7700", "ui --log api-v2.countersign.tgz"],
    aboutRun: "or file",
    load: () => import("../commands/ui.js"),
  }).option("--port <n>", "the port (default: a free one)", parsePort);

  define(program, {
    usage: "runs",
    summary: "this repository's runs, the latest first",
    examples: ["runs"],
    load: () => import("../commands/runs.js"),
  });

  define(program, {
    usage: "diff <run> <other>",
    summary: "where two runs part; each is an id, a log or an export",
    examples: ["diff api-v2 api-v2-codex", "diff api-v2 theirs.countersign.tgz"],
    load: () => import("../commands/diff.js"),
  });

  define(program, {
    usage: "export [file]",
    summary: "pack a run's log, blobs and commits into one file",
    examples: ["export", "export --run api-v2 ../api-v2.countersign.tgz"],
    aboutRun: true,
    load: () => import("../commands/export.js"),
  });

  define(program, {
    usage: "trace",
    summary: "send a run to the collector that OTEL_EXPORTER_OTLP_ENDPOINT names",
    examples: ["trace", "trace --run api-v2"],
    aboutRun: "or file",
    load: () => import("../commands/trace.js"),
  });
}
