import { type Repository, openRepository } from "../git/repository.js";
import { type RunFiles, RunStore } from "../log/store.js";
import type { RunOptions } from "./define.js";

/** The run that `--run` names, or the latest. */
export async function openRun({
  run,
}: RunOptions): Promise<{ repository: Repository; store: RunStore; files: RunFiles }> {
  const repository = await openRepository(process.cwd());
  const store = new RunStore(repository.gitDir);
  return { repository, store, files: store.find(run) };
}
