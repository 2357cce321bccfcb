import { BadInput } from "../../src/base/errors.js";
import type { Repository } from "../git/repository.js";
import { type Access, parseServerUrls } from "../nats/access.js";
import { listLiveOrchestrators, registerOrchestrator } from "../nats/cluster-files.js";
import type { Connection } from "../nats/connection.js";
import { Leader } from "./leader.js";
import { Election } from "./lease.js";
import { identifyRepository } from "./repository-server.js";

export interface OrchestratorService {
  repository: Repository;
  access: Access;
  connection: Connection;
  signal: AbortSignal;
  say: (line: string) => void;
}

/**
 * Leads or stands by until `signal` aborts. The runs and their workers are then left as they are, for the next leader.
 */
export async function serveOrchestrator({
  repository,
  access,
  connection,
  signal,
  say,
}: OrchestratorService): Promise<void> {
  requireSameServer(repository, access);
  const election = new Election(connection, identifyRepository(repository));
  await election.prepare();
  await Promise.all(Object.values(connection.stores).map((store) => store.open()));
  const unregister = registerOrchestrator(repository.gitDir, connection.name, access);
  say(`${connection.name} stands for leader of ${repository.root}`);
  try {
    await election.compete(signal, (term) => {
      say("leading");
      term.over.addEventListener("abort", () => say("no longer leading"));
      new Leader(repository, connection, term, say);
    });
  } finally {
    unregister();
  }
}

/** Two servers would elect two leaders, which would take the runs from each other for ever. */
function requireSameServer({ gitDir }: Repository, access: Access): void {
  const own = parseServerUrls(access).map(({ host }) => host);
  const other = listLiveOrchestrators(gitDir).find(
    (one) => !parseServerUrls(one.access).some(({ host }) => own.includes(host)),
  );
  if (other) {
    throw new BadInput(
      `This repository has a cluster at ${other.access.nats} (process ${other.pid}), and can have only one. Give that URL, or stop it first.`,
    );
  }
}
