import type { Input } from "../../machines/orchestrator/input.js";
import { BadInput } from "../../src/base/errors.js";
import type { RunState } from "../../src/state/state.js";
import { rereadInputs } from "../inputs/reread.js";
import { FileBlobs } from "../log/file-blobs.js";
import { type RunOptions, resolveOption } from "./options.js";
import { openPlannedRun } from "./records/open.js";
import { type DriveOptions, type DrivenRun, driveUntilStopped } from "./running/drive.js";

export interface ResumeOptions extends RunOptions, DriveOptions {
  reload?: boolean;
  config?: string;
}

/** Goes on with a run from its log, until it ends or waits. */
export async function resumePlan(options: ResumeOptions): Promise<DrivenRun> {
  if (options.config !== undefined && !options.reload)
    throw new BadInput("resume reads --config only with --reload. Add that.");
  const { repository, files } = await openPlannedRun(options);

  /** Resolves the stored plan against the config as it is today. */
  async function reload(state: RunState): Promise<Input[]> {
    const { root } = repository;
    const config = resolveOption(options.cwd, options.config);
    const { plan, settings, bundles } = await rereadInputs(state, { root, files, config });
    const blobs = new FileBlobs(files.blobs);
    for (const bundle of bundles) await blobs.put(bundle);
    return [{ type: "reload", data: { plan, settings } }];
  }

  return driveUntilStopped(options, { repository, files, before: options.reload ? reload : undefined });
}
