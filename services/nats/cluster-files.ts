// Reads what a repository records about its cluster, without asking the server. It imports little, because `resume`
// loads it.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import type { RunFiles } from "../log/store.js";
import { listIfThere, readIfThere } from "../system/durable.js";
import { identifyProcess, identitySchema, isAlive } from "../system/identity.js";
import { CLUSTER_LOCK, findLockOwner, readLastOwner } from "../system/lock.js";
import { type Access, accessSchema } from "./access.js";

export const locateClusterFolder = (gitDir: string): string => path.join(gitDir, "countersign", "cluster");

/** Returns the git directory that holds a run's files. */
export const findGitDir = (files: RunFiles): string => path.resolve(files.folder, "../../..");

/** Writes a file atomically, and lets only this user read it. */
export function writePrivately(file: string, text: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${process.pid}.tmp`;
  fs.writeFileSync(draft, text, { mode: 0o600 });
  fs.renameSync(draft, file);
}

/** Reads a JSON file. Returns undefined if the file is missing, or if a power cut has left only part of it. */
export function readRecord<T>(file: string, schema: z.ZodType<T>): T | undefined {
  const text = readIfThere(file);
  try {
    return text === undefined ? undefined : schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

const registrationSchema = identitySchema.extend({ name: z.string(), access: accessSchema });
export type OrchestratorRegistration = z.infer<typeof registrationSchema>;

const locateRegistrations = (gitDir: string): string => path.join(locateClusterFolder(gitDir), "orchestrators");

/**
 * Registers an orchestrator, so that the repository's commands can reach the cluster. Returns a function that undoes
 * that.
 */
export function registerOrchestrator(gitDir: string, name: string, access: Access): () => void {
  for (const { file, entry } of readRegistrations(gitDir))
    if (!entry || !isAlive(entry)) fs.rmSync(file, { force: true });
  const file = path.join(locateRegistrations(gitDir), `${name}.json`);
  writePrivately(file, JSON.stringify({ ...identifyProcess(process.pid), name, access }));
  return () => fs.rmSync(file, { force: true });
}

function readRegistrations(gitDir: string): { file: string; entry?: OrchestratorRegistration }[] {
  const names = listIfThere(locateRegistrations(gitDir)).filter((name) => name.endsWith(".json"));
  const files = names.map((name) => path.join(locateRegistrations(gitDir), name));
  return files.map((file) => ({ file, entry: readRecord(file, registrationSchema) }));
}

/** Lists the registered orchestrators that are alive. The repository has a cluster as long as there is one. */
export function listLiveOrchestrators(gitDir: string): OrchestratorRegistration[] {
  return readRegistrations(gitDir).flatMap(({ entry }) => (entry && isAlive(entry) ? entry : []));
}

/**
 * Says whether an orchestrator of a cluster took the run and has not released it. The next leader takes such a run
 * over.
 */
export function isClaimed(files: RunFiles): boolean {
  return readLastOwner(files.folder)?.kind === CLUSTER_LOCK;
}

/** Says whether a cluster drives the run now, or will once its standby leads. */
export function isInCluster(files: RunFiles): boolean {
  return isClaimed(files) && listLiveOrchestrators(findGitDir(files)).length > 0;
}

/** Says whether a process or the cluster has the run. */
export function isDriven(files: RunFiles): boolean {
  return findLockOwner(files.folder) !== undefined || isInCluster(files);
}

/** This file exists while the cluster was the last to drive the run, so that `resume` takes the run back there. */
export const locateClusterMark = (files: RunFiles): string => path.join(files.folder, "in-cluster");
