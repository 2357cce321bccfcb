// Runs a gate's command so that the test runners that it starts leave named results.
import fs from "node:fs";
import path from "node:path";
import type { TestRun } from "../../src/model/named-tests.js";
import type { Checkout } from "../checkouts/checkout.js";
import { type LaunchOptions, type ProcessResult, runShell } from "../process/launch.js";
import { installHooks } from "./install-hooks.js";
import { readReports } from "./read-reports.js";

export async function runAndCollectTests(
  command: string,
  checkout: Checkout,
  options: LaunchOptions,
): Promise<{ ending: ProcessResult; runs: TestRun[] }> {
  // The folder is no part of the tree, and is made anew for each command, so no report in it is stale.
  const folder = path.join(checkout.folder, "test-reports");
  const reports = path.join(folder, "reports");
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(reports, { recursive: true });

  const env = { ...installHooks(folder, command, checkout.tree, options.env), COUNTERSIGN_REPORTS: reports };
  const sandbox = options.sandbox && {
    ...options.sandbox,
    readable: [...options.sandbox.readable, folder],
    writable: [...options.sandbox.writable, reports],
  };
  const ending = await runShell(command, { ...options, env, sandbox });
  return { ending, runs: readReports(reports, ending.output, [checkout.tree, checkout.repository.root]) };
}
