import { startCluster } from "../../operations/cluster-up.js";
import { formatClusterStatus } from "../cluster-output.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleClusterUp(options: CommonOptions): Promise<void> {
  const cluster = await startCluster(options);
  printResult(options, cluster, () => formatClusterStatus(cluster));
}
