// Reads and writes the record of the cluster that `cluster up` started on this machine.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { CannotGoOn } from "../../../src/base/errors.js";
import { accessSchema } from "../../nats/access.js";
import { locateClusterFolder, readRecord, writePrivately } from "../../nats/cluster-files.js";
import { identitySchema, isAlive } from "../../system/identity.js";
import { findLockOwner, tryLock } from "../../system/lock.js";

const LOCK_WAIT_MS = 120_000;

const processSchema = identitySchema.extend({
  /** A name such as executor-2. The process's log file has the same name. */
  name: z.string(),
  role: z.enum(["nats", "orchestrator", "auditor", "executor"]),
  /** The process was told to drain, so it is not reported as dead when it ends. */
  leaving: z.boolean().optional(),
  /** The names of the variables that it was started with. */
  variables: z.array(z.string()).optional(),
});
export type LocalProcess = z.infer<typeof processSchema>;

const recordSchema = z.object({
  listen: z.string(),
  tls: accessSchema.pick({ tlsCa: true, tlsCert: true, tlsKey: true }),
  servers: z.array(z.object({ port: z.number(), routePort: z.number() })),
  wanted: z.object({ orchestrator: z.number(), auditor: z.number(), executor: z.number() }),
  slots: z.number().optional(),
  processes: z.array(processSchema),
});
export type LocalCluster = z.infer<typeof recordSchema>;

export const recordFile = (gitDir: string): string => path.join(locateClusterFolder(gitDir), "cluster.json");
export const logFolder = (gitDir: string): string => path.join(locateClusterFolder(gitDir), "logs");
export const locateServersFolder = (gitDir: string): string => path.join(locateClusterFolder(gitDir), "servers");

export function readCluster(gitDir: string): LocalCluster | undefined {
  return readRecord(recordFile(gitDir), recordSchema);
}

export function writeCluster(gitDir: string, cluster: LocalCluster): void {
  writePrivately(recordFile(gitDir), JSON.stringify(cluster));
}

/** Returns those of the variables that a running worker of the local cluster was started without. */
export function findVariablesWorkersLack(gitDir: string, names: readonly string[]): string[] {
  const workers = readCluster(gitDir)?.processes.filter(
    (one) => ["executor", "auditor"].includes(one.role) && isAlive(one),
  );
  return names.filter((name) => workers?.some(({ variables }) => variables?.includes(name) === false));
}

export const withPort = (host: string, port: number): string => `${host.includes(":") ? `[${host}]` : host}:${port}`;

/** Returns the address at which this machine's processes reach the servers. */
function getLocalHost({ listen }: LocalCluster): string {
  return ["0.0.0.0", "::"].includes(listen) ? "127.0.0.1" : listen;
}

export function formatClusterUrl(cluster: LocalCluster): string {
  const scheme = cluster.tls.tlsCert === undefined ? "nats" : "tls";
  return cluster.servers.map(({ port }) => `${scheme}://${withPort(getLocalHost(cluster), port)}`).join(",");
}

/** Lets only one `up` or `down` work at a time, so that a repository never has two clusters. */
export async function withClusterLock<T>(gitDir: string, change: () => Promise<T>): Promise<T> {
  const folder = locateClusterFolder(gitDir);
  fs.mkdirSync(path.dirname(folder), { recursive: true });
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (let waitedMs = 0; waitedMs < LOCK_WAIT_MS; waitedMs += 100) {
    const lock = tryLock(folder);
    if (lock) return change().finally(() => lock.release());
    await sleep(100);
  }
  throw new CannotGoOn(
    `Process ${findLockOwner(folder)?.pid} is still starting or stopping the cluster. Try again later.`,
  );
}
