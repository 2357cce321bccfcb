// What `cluster up` and `cluster status` print.
import os from "node:os";
import { count } from "../../src/base/text/clip.js";
import { oneLine } from "../../src/base/text/escape.js";
import { liveOrchestrators } from "../nats/folder.js";
import { type Member, clusterMembers } from "../nats/members.js";
import { isAlive } from "../system/identity.js";
import { readCluster, urlOf } from "./local/record.js";
import { credentialsFolder } from "./local/servers.js";

/** Long enough for a standby to have taken over. */
const LEADER_WITHIN_MS = 10_000;

type Process = Partial<Omit<Member, "role">> & { name: string; role: string; pid: number };

export interface ClusterStatus {
  /** Null when the repository has no cluster. */
  url: string | null;
  credentials?: string;
  /** Those that `cluster up` started, and that are alive. */
  processes: Process[];
  /** Those that `serve` started, here or on another machine. */
  joined: Process[];
  /** The names of the processes that `cluster up` started, and that have died. */
  missing: string[];
}

export async function clusterStatus(gitDir: string): Promise<ClusterStatus> {
  const record = readCluster(gitDir);
  const alive = record?.processes.filter(isAlive) ?? [];
  const local = alive.length > 0 ? record : undefined;
  const members = await clusterMembers(gitDir, LEADER_WITHIN_MS);
  const memberOf = ({ pid, role }: Process): Member | undefined =>
    members.find((member) => member.pid === pid && member.role === role && member.host === os.hostname());
  const own = alive.map(memberOf);
  return {
    url: local ? urlOf(local) : (liveOrchestrators(gitDir)[0]?.access.nats ?? null),
    credentials: local && credentialsFolder(gitDir),
    processes: alive.map(({ name, role, pid }, index) => ({ ...own[index], name, role, pid })),
    joined: members.filter((member) => !own.includes(member)),
    missing: local?.processes.flatMap((one) => (one.leaving || alive.includes(one) ? [] : one.name)) ?? [],
  };
}

function doing({ role, leader, slots, draining, jobs }: Process): string {
  if (role === "nats") return "";
  if (leader !== undefined) return leader ? "leader" : "standby";
  if (jobs === undefined) return "not heard from";
  const names = jobs.map(({ run, task, kind }) => `${run}/${task ?? kind}`);
  return [count(slots ?? 0, "slot"), ...(draining ? ["draining"] : []), names.join(" ") || "idle"].join(", ");
}

export function formatClusterStatus({ url, credentials, processes, joined, missing }: ClusterStatus): string {
  if (url === null) return "This repository has no cluster. Start one with: countersign cluster up";
  const all = [...processes, ...joined];
  const width = Math.max(0, ...all.map(({ name }) => name.length));
  const rows = all.map((one) => `  ${one.name.padEnd(width)}  pid ${`${one.pid}`.padEnd(7)} ${oneLine(doing(one))}`);
  return [
    `Cluster at ${url}`,
    ...rows.map((row) => row.trimEnd()),
    ...(credentials === undefined ? [] : [`Credentials: ${credentials}`]),
    ...(all.some(({ leader }) => leader) ? [] : ["No orchestrator leads. See why with: countersign cluster logs"]),
    ...(missing.length > 0 ? [`Died: ${missing.join(", ")}. Start them again with: countersign cluster up`] : []),
  ].join("\n");
}
