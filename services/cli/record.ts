// The run that a reading command is about: one of this repository, or the file that `--log` names.
import fs from "node:fs";
import path from "node:path";
import { BadInput } from "../../src/base/errors.js";
import type { Git } from "../git/git.js";
import { openRepository } from "../git/repository.js";
import { skim } from "../log/lines.js";
import { type RunFiles, filesIn } from "../log/store.js";
import type { RunOptions } from "./define.js";
import { openRun } from "./open.js";

const TAIL_BYTES = 65_536;

export interface RecordOptions extends RunOptions {
  log?: string;
}

export interface RunRecord {
  files: RunFiles;
  /** The file that it came from. An export's `files` are a copy that goes with this process. */
  source: string;
  /** The repository that holds its commits. */
  commits: () => Promise<Git>;
}

function isGzipped(file: string): boolean {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  const [handle, start] = [fs.openSync(file, "r"), Buffer.alloc(2)];
  fs.readSync(handle, start);
  fs.closeSync(handle);
  return start.readUInt16BE() === 0x1f8b;
}

/** The last event tells: a fork's log begins with the events of another run. */
function runNamedIn(log: string): string {
  const size = fs.statSync(log, { throwIfNoEntry: false })?.size ?? 0;
  for (const offset of [Math.max(0, size - TAIL_BYTES), 0]) {
    let run: string | undefined;
    for ({ run } of skim(log, offset));
    if (run !== undefined) return run;
  }
  return "";
}

/** Opens an export, or a log with whatever blobs lie beside it. */
async function openFile(named: string): Promise<RunRecord> {
  const source = path.resolve(named);
  if (isGzipped(source)) return { source, ...(await import("../operations/archive.js")).unpackRun(source) };
  const files = { ...filesIn(path.dirname(source), runNamedIn(source)), log: source };
  return { source, files, commits: async () => (await openRepository(process.cwd())).git };
}

export async function openRecord(options: RecordOptions): Promise<RunRecord> {
  if (options.log === undefined) {
    const { repository, files } = await openRun(options);
    return { files, source: files.log, commits: () => Promise.resolve(repository.git) };
  }
  const record = await openFile(options.log);
  if (options.run === undefined || options.run === record.files.id) return record;
  throw new BadInput(`${options.log} holds the run ${record.files.id}, not ${options.run}. Leave --run out.`);
}
