import { openRepository } from "../../git/repository.js";
import { RunStore } from "../../log/store.js";
import type { RunSource } from "../../ui/api.js";
import { EventHistory } from "../../ui/event-history.js";
import { serveDashboard } from "../../ui/server.js";
import { jsonText, print, say } from "../output.js";
import { type RecordOptions, openRecord } from "../record.js";

async function openRunSource(options: RecordOptions): Promise<RunSource> {
  if (options.log !== undefined) {
    const { files } = new EventHistory((await openRecord(options)).files).catchUp();
    return { runs: () => [files.id], find: () => files };
  }
  const repository = await openRepository(process.cwd());
  const store = new RunStore(repository.gitDir);
  // Without --run there need be no run yet: the page waits for the first.
  if (options.run !== undefined) store.find(options.run);
  return {
    repository,
    runs: () =>
      store
        .list()
        .map(({ id }) => id)
        .reverse(),
    find: (id = options.run) => store.find(id),
  };
}

export default async function ui(options: RecordOptions & { port?: number }): Promise<void> {
  const { url, close } = await serveDashboard(await openRunSource(options), options.port ?? 0);
  const stopped = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, resolve);
  });
  print(options.json ? jsonText({ url }) : url);
  say("Open that address; its token lets anyone on this machine decide as you. Ctrl-C stops the dashboard.");
  await stopped;
  close();
}
