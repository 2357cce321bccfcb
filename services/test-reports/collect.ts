// Runs a gate's command so that the test runners that it starts leave named results.
import fs from "node:fs";
import path from "node:path";
import type { TestRun } from "../../src/model/named-tests.js";
import { listGateSteps } from "../../src/runners/gate-steps.js";
import { findDoubt } from "../../src/runners/known-failures.js";
import type { Checkout } from "../checkouts/checkout.js";
import { type LaunchOptions, type ProcessResult, runShell } from "../process/launch.js";
import { listIfThere } from "../system/durable.js";
import { isWithin, resolveLinks } from "../system/paths.js";
import { installHooks } from "./install-hooks.js";
import { findFreshXml } from "./junit-files.js";
import { readReports } from "./read-reports.js";

const MOST_SCRIPT_BYTES = 1024 * 1024;

export interface TestedCommand {
  ending: ProcessResult;
  /** The named results of the test runners that it started. */
  runs: TestRun[];
  /** If it failed, why its failed tests may not be the only reason. Known failures then cannot cover it. */
  doubt?: string;
}

/** Reads a script of the tree. A path that leads out of it, or to anything but a small file, is not read. */
function readScript(tree: string, name: string): string | undefined {
  const file = resolveLinks(path.join(tree, name));
  if (file === undefined || !isWithin(resolveLinks(tree) ?? tree, file)) return undefined;
  const stats = fs.statSync(file);
  return stats.isFile() && stats.size <= MOST_SCRIPT_BYTES ? fs.readFileSync(file, "utf8") : undefined;
}

export async function runAndCollectTests(
  command: string,
  checkout: Checkout,
  options: LaunchOptions,
): Promise<TestedCommand> {
  // The folder is no part of the tree, and is made anew for each command, so no report in it is stale.
  const folder = path.join(checkout.folder, "test-reports");
  const reports = path.join(folder, "reports");
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(reports, { recursive: true });

  // The steps are read first, because the command could rewrite its own scripts.
  const scripts = [command];
  const steps = listGateSteps(command, (name) => {
    const script = readScript(checkout.tree, name);
    scripts.push(script ?? "");
    return script;
  });
  const env = { ...installHooks(folder, scripts.join("\n"), options.env), COUNTERSIGN_REPORTS: reports };
  const sandbox = options.sandbox && {
    ...options.sandbox,
    readable: [...options.sandbox.readable, folder],
    writable: [...options.sandbox.writable, reports],
  };
  const started = fs.statSync(folder).mtimeMs;
  const ending = await runShell(command, { ...options, env, sandbox });
  const files = listIfThere(reports).map((name) => path.join(reports, name));
  // A runner that has a hook may write JUnit XML too, which would name its tests twice.
  if (files.length === 0 || steps.some(({ runner }) => runner?.writesJunit))
    files.push(...findFreshXml(checkout.tree, started));
  const runs = await readReports(files, ending.output, [checkout.tree, checkout.repository.root]);
  // The reports are not masked, so they are not left on disk (I12).
  fs.rmSync(folder, { recursive: true, force: true });
  const exit = ending.timedOut ? null : ending.exit;
  return { ending, runs, doubt: exit === 0 ? undefined : findDoubt({ exit, output: ending.output, runs, steps }) };
}
