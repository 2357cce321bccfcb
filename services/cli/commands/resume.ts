import type { Input } from "../../../machines/orchestrator/decide.js";
import { BadInput } from "../../../src/base/errors.js";
import type { RunState } from "../../../src/state/state.js";
import { rereadInputs } from "../../inputs/reread.js";
import { FileBlobs } from "../../log/file-blobs.js";
import type { RunOptions } from "../define.js";
import { follow } from "../follow.js";
import { interruptibly } from "../interrupts.js";
import { openRun } from "../open.js";

interface Options extends RunOptions {
  reload?: boolean;
  config?: string;
}

export default async function resume(options: Options): Promise<number> {
  if (options.config !== undefined && !options.reload)
    throw new BadInput("resume reads --config only with --reload. Add that.");
  const { repository, files } = await openRun(options);

  /** The stored plan, resolved against today's config. */
  async function reload(state: RunState): Promise<Input[]> {
    const { root } = repository;
    const { plan, settings, bundles } = await rereadInputs(state, { root, files, config: options.config });
    const blobs = new FileBlobs(files.blobs);
    for (const bundle of bundles) await blobs.put(bundle);
    return [{ type: "reload", data: { plan, settings } }];
  }

  return interruptibly((signal) =>
    follow(options, { repository, files, signal, before: options.reload ? reload : undefined }),
  );
}
