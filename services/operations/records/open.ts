// Finds the run that an operation is about: a run of this repository, or the file that `--log` names.
import fs from "node:fs";
import path from "node:path";
import { BadInput } from "../../../src/base/errors.js";
import type { Git } from "../../git/git.js";
import { type Repository, openRepository } from "../../git/repository.js";
import { readUncheckedEvents } from "../../log/lines.js";
import { type RunFiles, RunStore, isConversation, locateRunFiles } from "../../log/store.js";
import type { RecordOptions, RunOptions } from "../options.js";

const TAIL_BYTES = 65_536;

export interface RunRecord {
  files: RunFiles;
  /** The file that the run was read from. For an export, `files` is a copy that is removed when this process ends. */
  source: string;
  /** Opens the repository that holds the run's commits. */
  openCommits: () => Promise<Git>;
}

/** Opens the run that `run` names, or the latest. */
export async function openRun({
  cwd,
  run,
}: RunOptions): Promise<{ repository: Repository; store: RunStore; files: RunFiles }> {
  const repository = await openRepository(cwd);
  const store = new RunStore(repository.gitDir);
  return { repository, store, files: store.find(run) };
}

/** Works like `openRun`, for an operation that changes a run or builds on it. A conversation can only be read. */
export async function openPlannedRun(options: RunOptions): ReturnType<typeof openRun> {
  const opened = await openRun(options);
  if (!isConversation(opened.files.log)) return opened;
  throw new BadInput(
    `The run ${opened.files.id} is a conversation that the hook audited, so it can only be read. To go on with it, talk to its agent. For another run, pass --run ID.`,
  );
}

function isGzipped(file: string): boolean {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  const [handle, start] = [fs.openSync(file, "r"), Buffer.alloc(2)];
  fs.readSync(handle, start);
  fs.closeSync(handle);
  return start.readUInt16BE() === 0x1f8b;
}

/** Reads the id from the last event, because a fork's log begins with the events of another run. */
function findRunId(log: string): string {
  const size = fs.statSync(log, { throwIfNoEntry: false })?.size ?? 0;
  for (const offset of [Math.max(0, size - TAIL_BYTES), 0]) {
    let run: string | undefined;
    for ({ run } of readUncheckedEvents(log, offset));
    if (run !== undefined) return run;
  }
  return "";
}

/** Opens an export, or a log with the blobs that lie beside it. */
async function openFile(cwd: string, named: string): Promise<RunRecord> {
  const source = path.resolve(cwd, named);
  if (isGzipped(source)) return { source, ...(await import("./archive.js")).unpackRun(source) };
  const files = { ...locateRunFiles(path.dirname(source), findRunId(source)), log: source };
  return { source, files, openCommits: async () => (await openRepository(cwd)).git };
}

export async function openRecord(options: RecordOptions): Promise<RunRecord> {
  if (options.log === undefined) {
    const { repository, files } = await openRun(options);
    return { files, source: files.log, openCommits: () => Promise.resolve(repository.git) };
  }
  const record = await openFile(options.cwd, options.log);
  if (options.run === undefined || options.run === record.files.id) return record;
  throw new BadInput(`${options.log} holds the run ${record.files.id}, not ${options.run}. Leave --run out.`);
}
