import { type Repository, openRepository } from "../git/repository.js";
import { type RunFiles, RunStore } from "../log/store.js";
import type { RecordOptions } from "../operations/options.js";
import { type RunRecord, openRecord } from "../operations/records/open.js";
import { EventHistory } from "./event-history.js";

/** The runs that a dashboard shows. */
export interface RunSource extends Pick<RunRecord, "openCommits"> {
  /** This is absent if the run was read from a file. */
  repository?: Repository;
  /** Lists the runs' ids, the latest first. */
  runs: () => string[];
  /** Finds a run. Without an id, it finds the run that the dashboard opens on. */
  find: (id?: string) => RunFiles;
}

export async function openRunSource(options: RecordOptions): Promise<RunSource> {
  if (options.log !== undefined) {
    const record = await openRecord(options);
    const { files } = new EventHistory(record.files).catchUp();
    return { openCommits: record.openCommits, runs: () => [files.id], find: () => files };
  }
  const repository = await openRepository(options.cwd);
  const store = new RunStore(repository.gitDir);
  // Without --run there need be no run yet: the page waits for the first.
  if (options.run !== undefined) store.find(options.run);
  return {
    repository,
    openCommits: () => Promise.resolve(repository.git),
    runs: () =>
      store
        .list()
        .map(({ id }) => id)
        .reverse(),
    find: (id = options.run) => store.find(id),
  };
}
