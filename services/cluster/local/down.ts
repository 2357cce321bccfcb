import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { CheckoutPool } from "../../checkouts/pool.js";
import type { Repository } from "../../git/repository.js";
import { RunStore } from "../../log/store.js";
import { isClaimed, listLiveOrchestrators } from "../../nats/cluster-files.js";
import { sendSignal } from "../../process/marked-processes.js";
import { isAlive, isIdentified } from "../../system/identity.js";
import { tryLock } from "../../system/lock.js";
import { type LocalProcess, locateServersFolder, readCluster, recordFile, withClusterLock } from "./record.js";

const GRACE_MS = 20_000;

/** Stops the workers first, so that the leader can still log the work that they save. */
export async function stopProcesses(processes: readonly LocalProcess[]): Promise<void> {
  for (const { pid } of processes.filter(isIdentified)) sendSignal(pid, "SIGCONT");
  for (const roles of [["executor", "auditor"], ["orchestrator"], ["nats"]]) {
    const listAlive = (): LocalProcess[] => processes.filter((one) => roles.includes(one.role) && isIdentified(one));
    for (const how of ["SIGINT", "SIGKILL"] as const) {
      for (const { pid } of listAlive()) sendSignal(pid, how);
      for (let waitedMs = 0; waitedMs < GRACE_MS && listAlive().length > 0; waitedMs += 20) await sleep(20);
    }
  }
}

export interface Stopped {
  stopped: { role: string; pid: number }[];
  /** Recorded ids that are in use, but perhaps by another program now. They were not signalled (I10). */
  unidentified: number[];
  /** The runs that the cluster had, which now wait for `resume`. */
  interrupted: string[];
}

export function stopLocalCluster(repository: Repository): Promise<Stopped> {
  const { gitDir } = repository;
  return withClusterLock(gitDir, async () => {
    const alive = readCluster(gitDir)?.processes.filter(isAlive) ?? [];
    const ours = alive.filter(isIdentified);
    const unidentified = alive.filter((one) => !ours.includes(one) && isAlive(one)).map(({ pid }) => pid);
    await stopProcesses(ours);
    for (const stale of [recordFile(gitDir), locateServersFolder(gitDir)])
      fs.rmSync(stale, { recursive: true, force: true });
    const interrupted = listLiveOrchestrators(gitDir).length > 0 ? [] : await releaseRuns(repository);
    return { stopped: ours.map(({ role, pid }) => ({ role, pid })), unidentified, interrupted };
  });
}

/** Withdraws the cluster's claims, and stops what killed workers left running (I10). `resume` saves their work. */
async function releaseRuns(repository: Repository): Promise<string[]> {
  const store = new RunStore(repository.gitDir);
  const claimed = store.list().flatMap(({ id }) => (isClaimed(store.files(id)) ? store.files(id) : []));
  for (const { id, folder } of claimed) {
    await new CheckoutPool(repository).recover(id, () => Promise.resolve());
    tryLock(folder)?.release();
  }
  return claimed.map(({ id }) => id);
}
