import { stopCluster } from "../../operations/cluster-down.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleClusterDown(options: CommonOptions): Promise<void> {
  const { stopped, interrupted } = await stopCluster(options);
  const lines = [
    stopped.length > 0 ? "Stopped the cluster." : "No local cluster was running.",
    ...interrupted.map((run) => `The run ${run} was interrupted. Go on with: countersign resume --run ${run}`),
  ];
  printResult(options, { stopped, interrupted }, () => lines.join("\n"));
}
