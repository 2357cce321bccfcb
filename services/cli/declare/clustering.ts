import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { define, parseNonEmpty, parseWholeNumber } from "../define.js";

const createRangeParser =
  (most: number, least = 1) =>
  (text: string): number => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

function parseServerCount(text: string): number {
  if (text === "1" || text === "3") return Number(text);
  throw new InvalidArgumentError("Give 1, or 3 to replicate.");
}

export function declareClustering(program: Command): void {
  program.commandsGroup("Run on several processes or machines:");
  const cluster = program.command("cluster").description("start, inspect and stop this repository's local cluster");
  define(cluster, {
    usage: "up",
    summary: "start the server and the roles in the background, or those of them that are missing",
    examples: ["cluster up", "cluster up --orchestrators 2 --executors 8 --slots 1 --servers 3"],
    load: () => import("../commands/cluster-up.js"),
  })
    .option("--orchestrators <n>", "one leads, the others stand by (default: 1)", createRangeParser(9))
    .option("--auditors <n>", "auditor processes (default: 1)", createRangeParser(256, 0))
    .option("--executors <n>", "executor processes (default: 2)", createRangeParser(256, 0))
    .option("--slots <n>", "jobs at once on each executor that this starts (default: 4)", parseWholeNumber)
    .option("--servers <n>", "NATS servers: 1, or 3 to replicate (default: 1)", parseServerCount)
    .option("--listen <host>", "the address that the servers listen on (default: 127.0.0.1)", parseNonEmpty)
    .option(
      "--port <n>",
      "the first server's port; the others count up (default: free ones)",
      createRangeParser(65_533),
    )
    .option("--tls-cert <file>", "the servers' certificate", parseNonEmpty)
    .option("--tls-key <file>", "its private key", parseNonEmpty)
    .option("--tls-ca <file>", "the authority that signed it (default: the certificate itself)", parseNonEmpty);
  define(cluster, {
    usage: "status",
    summary: "list the cluster's processes, and what each is at",
    examples: ["cluster status", "cluster status --json"],
    load: () => import("../commands/cluster-status.js"),
  });
  define(cluster, {
    usage: "logs [name]",
    summary: "print the last lines that each process, or each of one name or role, has logged",
    examples: ["cluster logs", "cluster logs executor-2 --follow"],
    load: () => import("../commands/cluster-logs.js"),
  })
    .option("-n, --lines <n>", "how many lines of each (default: 50)", parseWholeNumber)
    .option("-f, --follow", "keep printing new lines");
  define(cluster, {
    usage: "down",
    summary: "stop the cluster; agents' work is saved, and `resume` goes on",
    examples: ["cluster down"],
    load: () => import("../commands/cluster-down.js"),
  });

  define(program, {
    usage: "serve",
    summary: "run one role in the foreground, against any NATS server",
    examples: [
      "serve executor --nats tls://build.example.com:4222 --credentials executor.json --slots 2",
      "serve orchestrator --nats nats://127.0.0.1:4222",
    ],
    load: () => import("../commands/serve.js"),
  })
    .addArgument(new Argument("<role>").choices(["orchestrator", "auditor", "executor"]))
    .requiredOption("--nats <url>", "the server, or several with commas between", parseNonEmpty)
    .option("--credentials <file>", "this role's login: a file from `cluster up`, or a NATS .creds file", parseNonEmpty)
    .option("--tls-ca <file>", "the authority that signed the server's certificate", parseNonEmpty)
    .option("--tls-cert <file>", "this client's certificate", parseNonEmpty)
    .option("--tls-key <file>", "its private key", parseNonEmpty)
    .option("--slots <n>", "workers: jobs at once (default: 4 for an executor, 16 for an auditor)", parseWholeNumber)
    .option(
      "--replicas <n>",
      "orchestrator: copies of each stream (default: 3 on clustered servers)",
      createRangeParser(5),
    )
    // `cluster up` gives this flag to its workers, which use the repository itself and need no mirror.
    .addOption(new Option("--beside").hideHelp());
}
