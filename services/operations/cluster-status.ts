import os from "node:os";
import { formatClusterUrl, readCluster } from "../cluster/local/record.js";
import { locateCredentialsFolder } from "../cluster/local/servers.js";
import { openRepository } from "../git/repository.js";
import { listLiveOrchestrators } from "../nats/cluster-files.js";
import { listClusterMembers } from "../nats/members.js";
import type { Member } from "../nats/protocol.js";
import { isAlive } from "../system/identity.js";
import type { OperationOptions } from "./options.js";

/** In this time, a standby orchestrator can take over from a leader that died. */
const LEADER_WITHIN_MS = 10_000;

export type ClusterProcess = Partial<Omit<Member, "role">> & { name: string; role: string; pid: number };

export interface ClusterStatus {
  /** This is null when the repository has no cluster. */
  url: string | null;
  credentials?: string;
  /** The living processes that `cluster up` started. */
  processes: ClusterProcess[];
  /** The processes that `serve` started, here or on another machine. */
  joined: ClusterProcess[];
  /** The names of the processes that `cluster up` started, and that have died. */
  missing: string[];
}

/** Lists the cluster's processes, and what each is doing. */
export async function getClusterStatus({ cwd }: OperationOptions): Promise<ClusterStatus> {
  const { gitDir } = await openRepository(cwd);
  const record = readCluster(gitDir);
  const alive = record?.processes.filter(isAlive) ?? [];
  const local = alive.length > 0 ? record : undefined;
  const members = await listClusterMembers(gitDir, LEADER_WITHIN_MS);
  const findMember = ({ pid, role }: ClusterProcess): Member | undefined =>
    members.find((member) => member.pid === pid && member.role === role && member.host === os.hostname());
  const own = alive.map(findMember);
  return {
    url: local ? formatClusterUrl(local) : (listLiveOrchestrators(gitDir)[0]?.access.nats ?? null),
    credentials: local && locateCredentialsFolder(gitDir),
    processes: alive.map(({ name, role, pid }, index) => ({ ...own[index], name, role, pid })),
    joined: members.filter((member) => !own.includes(member)),
    missing: local?.processes.flatMap((one) => (one.leaving || alive.includes(one) ? [] : one.name)) ?? [],
  };
}
