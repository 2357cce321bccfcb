import { clusterDown } from "../../cluster/local/down.js";
import { openRepository } from "../../git/repository.js";
import { liveOrchestrators } from "../../nats/folder.js";
import type { CommonOptions } from "../define.js";
import { printResult, say } from "../output.js";

export default async function down(options: CommonOptions): Promise<void> {
  const repository = await openRepository(process.cwd());
  const { stopped, interrupted } = await clusterDown(repository);
  for (const { pid } of liveOrchestrators(repository.gitDir))
    say(`warning: the orchestrator ${pid} was started with \`serve\`, so it is left running.`);
  const lines = [
    stopped.length > 0 ? "Stopped the cluster." : "No local cluster was running.",
    ...interrupted.map((run) => `The run ${run} was interrupted. Go on with: countersign resume --run ${run}`),
  ];
  printResult(
    options,
    () => ({ stopped, interrupted }),
    () => lines.join("\n"),
  );
}
