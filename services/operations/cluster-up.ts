import { type UpOptions, startLocalCluster } from "../cluster/local/up.js";
import { openRepository } from "../git/repository.js";
import { type ClusterStatus, getClusterStatus } from "./cluster-status.js";
import type { OperationOptions } from "./options.js";

/** Starts the processes that the local cluster lacks, and returns its status once it is ready. */
export async function startCluster(options: OperationOptions & UpOptions): Promise<ClusterStatus> {
  const { listen, tls } = await startLocalCluster(await openRepository(options.cwd), options);
  if (tls.tlsCert === undefined && !/^(127\.|localhost$|::1$)/.test(listen))
    options.onNotice?.(
      `warning: passwords and code cross the network to ${listen} in the clear. Add --tls-cert and --tls-key.`,
    );
  return getClusterStatus(options);
}
