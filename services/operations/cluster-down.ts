import { type Stopped, stopLocalCluster } from "../cluster/local/down.js";
import { openRepository } from "../git/repository.js";
import { listLiveOrchestrators } from "../nats/cluster-files.js";
import type { OperationOptions } from "./options.js";

/** Stops the processes that `cluster up` started. */
export async function stopCluster({ cwd, onNotice }: OperationOptions): Promise<Stopped> {
  const repository = await openRepository(cwd);
  const result = await stopLocalCluster(repository);
  for (const { pid } of listLiveOrchestrators(repository.gitDir))
    onNotice?.(`warning: the orchestrator ${pid} was started with \`serve\`, so it is left running.`);
  for (const pid of result.unidentified)
    onNotice?.(
      `warning: process ${pid} may no longer be the cluster's, so it is left running. Check it with: ps -p ${pid}`,
    );
  return result;
}
