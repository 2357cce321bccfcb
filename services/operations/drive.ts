// Chooses who drives a run: the cluster, or this process.
import fs from "node:fs";
import { BadInput } from "../../src/base/errors.js";
import type { RunState } from "../../src/state/state.js";
import { clusterMark, liveOrchestrators } from "../nats/folder.js";
import { type Drive, driveRun } from "../runs/drive.js";

export function requireCluster(gitDir: string): void {
  if (liveOrchestrators(gitDir).length === 0)
    throw new BadInput("--cluster: this repository has no cluster running. Start one with: countersign cluster up");
}

/** A run goes to the cluster when `asked`, and goes back there as long as the cluster is up. */
export async function driveWhereItBelongs(drive: Drive, asked = false): Promise<RunState> {
  const { repository, files, say } = drive;
  const mark = clusterMark(files);
  if (asked) requireCluster(repository.gitDir);
  if (!asked && !fs.existsSync(mark)) return driveRun(drive);
  if (liveOrchestrators(repository.gitDir).length > 0)
    return (await import("../cluster/submit.js")).driveInCluster(drive);
  return driveRun({
    ...drive,
    async before(state) {
      const inputs = (await drive.before?.(state)) ?? [];
      say("The cluster that had this run is down, so the run goes on in this process.");
      fs.rmSync(mark, { force: true });
      return inputs;
    },
  });
}
