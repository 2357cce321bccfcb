import { listLiveOrchestrators } from "./cluster-files.js";
import { type Member, membersReplySchema } from "./protocol.js";

export type { Member };

/**
 * Lists the cluster's processes on every machine, as its leader sees them. The list is empty if no leader answers
 * within `patienceMs`.
 */
export async function listClusterMembers(gitDir: string, patienceMs = 0): Promise<Member[]> {
  if (listLiveOrchestrators(gitDir).length === 0) return [];
  const { NoLeader, withLeaderClient: atDesk } = await import("./leader-client.js");
  try {
    return membersReplySchema.parse(await atDesk(gitDir, (ask) => ask({ type: "members" }, { patienceMs }))).members;
  } catch (error) {
    if (error instanceof NoLeader) return [];
    throw error;
  }
}
