import { getClusterStatus } from "../../operations/cluster-status.js";
import { formatClusterStatus } from "../cluster-output.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleClusterStatus(options: CommonOptions): Promise<void> {
  const cluster = await getClusterStatus(options);
  printResult(options, cluster, () => formatClusterStatus(cluster));
}
