// Sends a person's commands to the leading orchestrator. It runs on the repository's machine, with an orchestrator's
// login.
import { CannotGoOn } from "../../src/base/errors.js";
import type { DecisionReply, PersonDecision } from "../../src/protocol/decision.js";
import { NoAnswer } from "../bus/bus.js";
import { sendLongRequest } from "../bus/long-requests.js";
import type { RunFiles } from "../log/store.js";
import { findGitDir, listLiveOrchestrators } from "./cluster-files.js";
import { openConnection } from "./connection.js";
import { CLUSTER_SUBJECTS, type LeaderRequest, UNSURE, membersReplySchema } from "./protocol.js";

/** This is longer than a restart of the server and the election that follows it. */
const PATIENCE_MS = 60_000;

const CURE = "Mend it with `countersign cluster up`, or go on without it: `countersign cluster down`, then `resume`.";

export class NoLeader extends CannotGoOn {}

export type Ask = (request: LeaderRequest, options?: { patienceMs?: number; signal?: AbortSignal }) => Promise<unknown>;

export async function withLeaderClient<T>(gitDir: string, use: (ask: Ask) => Promise<T>): Promise<T> {
  const gone = new NoLeader(`The cluster has no orchestrator left. ${CURE}`);
  const [orchestrator] = listLiveOrchestrators(gitDir);
  if (!orchestrator) throw gone;
  const connection = await openConnection(orchestrator.access, "orchestrator").catch((error: unknown) => {
    throw error instanceof CannotGoOn ? new NoLeader(`${error.message}\n${CURE}`) : error;
  });
  try {
    return await use((request, { patienceMs = PATIENCE_MS, signal } = {}) => {
      const meanwhile = (): void => {
        signal?.throwIfAborted();
        if (listLiveOrchestrators(gitDir).length === 0) throw gone;
      };
      return sendLongRequest(connection.bus, CLUSTER_SUBJECTS.leader, request, { patienceMs, meanwhile }).catch(
        (error) => {
          throw error instanceof NoAnswer ? new NoLeader(`No orchestrator of the cluster answers. ${CURE}`) : error;
        },
      );
    });
  } finally {
    await connection.close();
  }
}

/** Resolves to the leader's reply, or to undefined if the leader does not have the run. */
export function askLeader(files: RunFiles, decision: PersonDecision): Promise<DecisionReply | undefined> {
  return withLeaderClient(findGitDir(files), async (ask) => {
    const { term } = membersReplySchema.parse(await ask({ type: "members" }));
    const reply = await ask({ type: "decide", run: files.id, term, decision }).catch((error: unknown) => {
      throw error instanceof NoLeader ? new CannotGoOn(UNSURE) : error;
    });
    return (reply as DecisionReply | null) ?? undefined;
  });
}
