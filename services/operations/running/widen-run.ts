// Adds tasks to a run that was started with `--only`.
import type { Repository } from "../../git/repository.js";
import { rereadInputs } from "../../inputs/reread.js";
import { loadLog } from "../../log/read.js";
import type { RunFiles } from "../../log/store.js";
import { identifyPerson, sendDecision } from "../decisions/send-decision.js";

/** Records an amendment that changes no text. The tasks that the run has already are not read again. */
export async function widenRun(repository: Repository, files: RunFiles, names: readonly string[]): Promise<void> {
  const { state } = loadLog(files.log);
  const { started, written } = state;
  const had = started.flags.only;
  if (had === undefined || names.every((name) => had.includes(name))) return;
  const only = [...new Set([...had, ...names])];
  const wider = { ...state, started: { ...started, flags: { ...started.flags, only } } };
  const read = (await rereadInputs(wider, { root: repository.root, files })).plan;
  const added = new Map(read.tasks.filter(({ omitted }) => !omitted).map((task) => [task.id, task]));
  const tasks = written.tasks.map((task) => (task.omitted === "only" && added.get(task.id)) || task);
  const plan = { ...written, skills: read.skills, assumed: read.assumed, tasks };
  const { source } = started;
  await sendDecision(files, {
    kind: "amend",
    by: await identifyPerson(repository),
    source,
    plan,
    was: source.blob,
    only,
  });
}
