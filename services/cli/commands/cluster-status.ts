import { clusterStatus, formatClusterStatus } from "../../cluster/status.js";
import { openRepository } from "../../git/repository.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function showClusterStatus(options: CommonOptions): Promise<void> {
  const cluster = await clusterStatus((await openRepository(process.cwd())).gitDir);
  printResult(
    options,
    () => cluster,
    () => formatClusterStatus(cluster),
  );
}
