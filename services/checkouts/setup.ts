import type { Settings } from "../../src/model/settings.js";
import { DEFAULT_TIMEOUT, type Task, getTimeoutMs } from "../../src/model/task.js";
import type { JobBase } from "../../src/protocol/messages.js";
import { buildCheckoutEnvironment, withoutUndeclaredKeys } from "../process/inheritance.js";
import { type LaunchOptions, type ProcessResult, runShell } from "../process/launch.js";
import { isSandboxed } from "../sandbox/availability.js";
import { redirectPackageCaches } from "../sandbox/caches.js";
import { wrapContainerClients } from "../sandbox/containers.js";
import type { Checkout } from "./checkout.js";
import { chooseSandboxPath, locateWrappers, planSandbox } from "./sandbox-layout.js";

/** Builds the launch options for a job's processes. */
export function buildLaunchOptions(
  checkout: Checkout,
  job: JobBase & { task?: Task },
  timeout: string,
  signal: AbortSignal,
): LaunchOptions {
  const { tree, mark, role, caches, repository } = checkout;
  const { settings, slot, task } = job;
  const sandboxed = isSandboxed(settings);
  const place = { tree, cwd: sandboxed ? chooseSandboxPath(repository.root) : tree };
  const commands = task && role === "executor" ? [task.gate, ...(task.commands ?? [])] : [];
  return {
    ...place,
    mark,
    slot,
    timeoutMs: getTimeoutMs({ timeout }),
    signal,
    // These two are computed on use, because they depend on files that the checkout has yet to get.
    get sandbox() {
      return sandboxed ? planSandbox(checkout, settings, commands) : undefined;
    },
    get env() {
      const env = buildCheckoutEnvironment(place, repository.root, settings.link);
      if (sandboxed) Object.assign(env, { TMPDIR: "/tmp" }, redirectPackageCaches(caches, tree, settings.writable));
      if (sandboxed) Object.assign(env, wrapContainerClients(place, locateWrappers(checkout), env.PATH));
      return role === "auditor" ? withoutUndeclaredKeys(env, settings.secrets) : env;
    },
  };
}

/** Adds what only gates get. With `CI` set, test runners do not reuse a server that is already running (I14). */
export function buildGateOptions(launchOptions: LaunchOptions, { gate_network }: Settings): LaunchOptions {
  const { env, sandbox } = launchOptions;
  return {
    ...launchOptions,
    env: { ...env, CI: env.CI === "true" ? env.CI : "1" },
    sandbox: sandbox && { ...sandbox, privateNetwork: gate_network === "private" },
  };
}

/** A task's short timeout is meant for its own work, so it does not cut an install. */
export function getSetupTimeoutMs({ timeoutMs }: LaunchOptions): number {
  return Math.max(timeoutMs, getTimeoutMs({ timeout: DEFAULT_TIMEOUT }));
}

/** Runs the job's `setup`, if it has one. */
export async function runSetup(job: JobBase, launchOptions: LaunchOptions): Promise<ProcessResult | undefined> {
  if (job.setup === undefined) return undefined;
  const { sandbox } = launchOptions;
  const result = await runShell(job.setup, {
    ...launchOptions,
    // What other commands name may be for `setup` to make, so the user's version must not be in its way.
    sandbox: sandbox && { ...sandbox, mentions: [] },
    env: withoutUndeclaredKeys(launchOptions.env, job.settings.secrets),
    timeoutMs: getSetupTimeoutMs(launchOptions),
  });
  launchOptions.signal.throwIfAborted();
  return result;
}
