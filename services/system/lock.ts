// Implements a lock that a dead process cannot keep. To take it, a process creates the next numbered file, so only one
// of two rivals succeeds.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { getErrorCode } from "../../src/base/errors.js";
import { listIfThere, readIfThere } from "./durable.js";
import { identifyProcess, identitySchema, isAlive } from "./identity.js";

const ownerSchema = identitySchema.extend({ kind: z.string() });
export type Owner = z.infer<typeof ownerSchema>;

/**
 * The kind of lock that a cluster's leader takes. A new leader may take it over, because the log rejects the old
 * leader's writes.
 */
export const CLUSTER_LOCK = "cluster";

export interface Lock {
  /** Its last owner died without releasing it. */
  abandoned: boolean;
  /** False once it has been taken over. */
  held(): boolean;
  release(): void;
}

function listGenerations(folder: string): number[] {
  return listIfThere(folder).flatMap((name) => (/^lock\.\d+$/.test(name) ? Number(name.slice(5)) : []));
}

function readLatest(folder: string): { generation: number; owner?: Owner } {
  const generation = Math.max(0, ...listGenerations(folder));
  const text = readIfThere(path.join(folder, `lock.${generation}`));
  try {
    return { generation, owner: text ? ownerSchema.parse(JSON.parse(text)) : undefined };
  } catch {
    // Only a power cut leaves half a file, and no owner survives that.
    return { generation };
  }
}

/** Returns the process, alive or not, that last took a folder's lock and has not released it. */
export function readLastOwner(folder: string): Owner | undefined {
  return readLatest(folder).owner;
}

/** The live process that holds a folder's lock. */
export function findLockOwner(folder: string): Owner | undefined {
  const { owner } = readLatest(folder);
  return owner && isAlive(owner) ? owner : undefined;
}

/** Takes a folder's lock, unless a live process holds it (I3). */
export function tryLock(folder: string, kind = "process"): Lock | undefined {
  const { generation, owner } = readLatest(folder);
  if (owner && isAlive(owner) && !(kind === CLUSTER_LOCK && owner.kind === kind)) return undefined;
  fs.mkdirSync(folder, { recursive: true });
  const file = path.join(folder, `lock.${generation + 1}`);
  const draft = path.join(folder, `lock-${randomUUID()}.tmp`);
  try {
    fs.writeFileSync(draft, JSON.stringify({ ...identifyProcess(process.pid), kind }));
    fs.linkSync(draft, file);
  } catch (error) {
    if (getErrorCode(error) === "EEXIST") return undefined;
    throw error;
  } finally {
    fs.rmSync(draft, { force: true });
  }
  // A process that was paused while others took and released the lock can find its number free again, but that number
  // is then not the highest.
  const others = listGenerations(folder).filter((other) => other !== generation + 1);
  if (others.some((other) => other > generation)) return undefined;
  for (const other of others) fs.rmSync(path.join(folder, `lock.${other}`), { force: true });
  return {
    abandoned: owner !== undefined,
    held: () => fs.existsSync(file),
    release() {
      if (fs.existsSync(file)) fs.truncateSync(file);
    },
  };
}
