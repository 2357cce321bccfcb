import { DEFAULT_TIMEOUT, getTimeoutMs } from "../../src/model/task.js";
import type { JobBase } from "../../src/protocol/messages.js";
import { buildCheckoutEnvironment, withoutUndeclaredKeys } from "../process/inheritance.js";
import { type LaunchOptions, type ProcessResult, runShell } from "../process/launch.js";
import { isSandboxed } from "../sandbox/availability.js";
import { redirectPackageCaches } from "../sandbox/caches.js";
import type { Checkout } from "./checkout.js";
import { planSandbox } from "./sandbox-layout.js";

/** Builds the launch options for a job's processes. */
export function buildLaunchOptions(
  checkout: Checkout,
  job: JobBase,
  timeout: string,
  signal: AbortSignal,
): LaunchOptions {
  const { tree, mark, role, caches, repository } = checkout;
  const { settings, slot } = job;
  const sandboxed = isSandboxed(settings);
  return {
    cwd: tree,
    mark,
    slot,
    timeoutMs: getTimeoutMs({ timeout }),
    signal,
    sandbox: sandboxed ? planSandbox(checkout, settings) : undefined,
    // This is computed on use, because it depends on files that `setup` has yet to make.
    get env() {
      const env = buildCheckoutEnvironment(tree, repository.root);
      if (sandboxed) Object.assign(env, { TMPDIR: "/tmp" }, redirectPackageCaches(caches, tree, settings.writable));
      return role === "auditor" ? withoutUndeclaredKeys(env, settings.secrets) : env;
    },
  };
}

/** Runs the job's `setup`, if it has one. A task's short timeout is meant for its own work, so it does not cut an install. */
export async function runSetup(job: JobBase, launchOptions: LaunchOptions): Promise<ProcessResult | undefined> {
  if (job.setup === undefined) return undefined;
  const result = await runShell(job.setup, {
    ...launchOptions,
    env: withoutUndeclaredKeys(launchOptions.env, job.settings.secrets),
    timeoutMs: Math.max(launchOptions.timeoutMs, getTimeoutMs({ timeout: DEFAULT_TIMEOUT })),
  });
  launchOptions.signal.throwIfAborted();
  return result;
}
