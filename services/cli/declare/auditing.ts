import type { Command } from "commander";
import { collect, define, parseNonEmpty } from "../define.js";
import { declareHook } from "./hook.js";

export function declareAuditing(program: Command): void {
  define(program, {
    usage: "audit",
    summary: "validate a change that anyone made, with no plan and no agent",
    examples: [
      "audit",
      "audit --each --base HEAD~20",
      'audit --base main --gate "npm test" --setup "npm ci"',
      'audit --base origin/main --head feature --gate pytest --files "src/**" --sarif audit.sarif',
    ],
    load: () => import("../commands/audit.js"),
  })
    .option(
      "--base <ref>",
      "what the change is to be merged into; its config judges (default: the default branch)",
      parseNonEmpty,
    )
    .option("--head <ref>", "the change (default: HEAD, or with no --base the uncommitted work, if any)", parseNonEmpty)
    .option("--uncommitted", "judge the working tree, new files included; --base then defaults to HEAD")
    .option("--staged", "judge what git commit would store; --base then defaults to HEAD")
    .option("--each", "give each commit of the range its own verdict")
    .option("--config <file>", "the config that judges (default: the one that --base has)", parseNonEmpty)
    .option(
      "--gate <command>",
      "the command that must pass (default: the config's, or as init finds it)",
      parseNonEmpty,
    )
    .option("--setup <command>", "the command that prepares each checkout", parseNonEmpty)
    .option("--files <glob>", "a path or glob that may change; give it once for each (default: any)", collect)
    .option("--changes-tests", "it may change what existing tests expect, or remove them")
    .option("--changes-rules", "it may change the config and the policies; the old ones still judge it")
    .option("--known-failure <name>", "a test that may stay red; give it once for each", collect)
    .option("--sarif [file]", "write the findings as SARIF 2.1.0 to this file, or else print them so");
  declareHook(program);
}
