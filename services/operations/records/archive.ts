// Packs and unpacks an export: a gzipped tar of RUN/events.jsonl, RUN/blobs/, RUN/transcripts/ and RUN/commits.git,
// a bare repository.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import * as tar from "tar";
import { BadInput, describeError } from "../../../src/base/errors.js";
import { nameRunBranch } from "../../../src/model/refs.js";
import { type RunState, getAttempt, listTasks } from "../../../src/state/state.js";
import { Git } from "../../git/git.js";
import type { Repository } from "../../git/repository.js";
import { loadLog } from "../../log/read.js";
import { type RunFiles, locateRunFiles } from "../../log/store.js";
import { listIfThere } from "../../system/durable.js";
import { TranscriptStore } from "../../transcripts/store.js";

const COMMITS = "commits.git";
const BLOB = /^[0-9a-f]{64}$/;
/** Only these files are taken from an export. Its git config and its pack index are not trusted, and are made anew. */
const TAKEN =
  /^([a-z0-9][a-z0-9_-]{0,63})\/(events\.jsonl|blobs\/[0-9a-f]{64}|transcripts\/[0-9a-f]{16}\/\d+\.\d+\.[a-z]+\.jsonl|commits\.git\/(shallow|packed-refs|objects\/pack\/pack-[0-9a-f]+\.pack))$/;

export interface Packed {
  run: string;
  file: string;
  bytes: number;
  events: number;
  blobs: number;
  commits: number;
}

/** Creates a folder that is removed when this process ends. */
function createScratchFolder(): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "countersign-export-"));
  process.once("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function createBareRepository(folder: string, objectFormat: string, run: string): Promise<Git> {
  fs.mkdirSync(folder, { recursive: true });
  const git = new Git(folder, { GIT_DIR: folder });
  await git.run(["init", "-q", "--bare", "--template=", `--object-format=${objectFormat}`, "-b", nameRunBranch(run)]);
  return git;
}

/** Packs the run's commits, whole, and none of the history before its base. Returns how many there are. */
async function packCommits(repository: Repository, folder: string, state: RunState): Promise<number> {
  const { run, head, started } = state;
  const git = await createBareRepository(folder, repository.objectFormat, run);
  const all = await repository.git.run(["for-each-ref", "--format=%(objectname) %(refname)", "refs/countersign"]);
  // A fork's past names work that was kept under the run that it came from.
  const inherited = new Set(listTasks(state).flatMap(({ kept }) => kept));
  const isOwn = (ref = ""): boolean => ref.startsWith(`refs/countersign/${run}/`) || inherited.has(ref);
  const refs = [
    `${head} refs/heads/${nameRunBranch(run)}`,
    ...all.split("\n").filter((line) => isOwn(line.split(" ")[1])),
  ];
  const alternates = path.join(folder, "objects/info/alternates");
  fs.writeFileSync(alternates, `${path.join(repository.gitDir, "objects")}\n`);
  // Each turn of a conversation has a base of its own.
  const turnBases = started.conversation ? listTasks(state).map((task) => getAttempt(task).base) : [];
  fs.writeFileSync(path.join(folder, "shallow"), `${[...new Set([started.base, ...turnBases])].join("\n")}\n`);
  fs.writeFileSync(path.join(folder, "packed-refs"), `${refs.join("\n")}\n`);
  await git.run(["pack-objects", "-q", "--all", "objects/pack/pack"], { input: "" });
  fs.rmSync(alternates);
  return Number(await git.run(["rev-list", "--count", "--all"]));
}

export async function packRun(repository: Repository, files: RunFiles, file: string): Promise<Packed> {
  const scratch = createScratchFolder();
  try {
    return await packThrough(scratch, repository, files, file);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

async function packThrough(scratch: string, repository: Repository, files: RunFiles, file: string): Promise<Packed> {
  const { state, cursor } = loadLog(files.log);
  const { run } = state;
  const copy = locateRunFiles(path.join(scratch, run), run);
  const commits = await packCommits(repository, path.join(copy.folder, COMMITS), state);
  // A live run may have appended events since the log was read.
  fs.copyFileSync(files.log, copy.log);
  fs.truncateSync(copy.log, cursor.offset);
  const blobs = listIfThere(files.blobs).filter((name) => BLOB.test(name));
  fs.mkdirSync(copy.blobs);
  for (const name of blobs) fs.symlinkSync(path.join(files.blobs, name), path.join(copy.blobs, name));
  new TranscriptStore(files).copyTo(new TranscriptStore(copy), (job) => job <= state.seq);

  const draft = `${file}.${process.pid}.tmp`;
  try {
    await tar.create({ file: draft, cwd: scratch, gzip: true, portable: true, follow: true, strict: true }, [run]);
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
  return { run, file, bytes: fs.statSync(file).size, events: state.seq, blobs: blobs.length, commits };
}

export interface Unpacked {
  files: RunFiles;
  /** Makes a repository of its commits. */
  openCommits: () => Promise<Git>;
}

export function unpackRun(file: string): Unpacked {
  const createRefusal = (cause: string): BadInput =>
    new BadInput(`${file} is no whole export: ${cause}. Make it again with: countersign export`);
  const scratch = createScratchFolder();
  const filter = (name: string, entry: object): boolean => "type" in entry && entry.type === "File" && TAKEN.test(name);
  try {
    tar.extract({
      file,
      cwd: scratch,
      sync: true,
      strict: true,
      preserveOwner: false,
      maxDecompressionRatio: 2000,
      filter,
    });
  } catch (error) {
    throw createRefusal(describeError(error));
  }
  const [run = "", another] = fs.readdirSync(scratch);
  const files = locateRunFiles(path.join(scratch, run), run);
  if (another !== undefined || !fs.existsSync(files.log)) throw createRefusal("it does not hold the log of one run");

  async function openCommits(): Promise<Git> {
    const folder = path.join(files.folder, COMMITS);
    const packs = listIfThere(path.join(folder, "objects/pack"));
    const git = await createBareRepository(
      folder,
      packs.some((name) => /[0-9a-f]{64}/.test(name)) ? "sha256" : "sha1",
      run,
    );
    for (const name of packs) {
      const { exit, stderr } = await git.tryRun(["index-pack", `objects/pack/${name}`]);
      if (exit !== 0) throw createRefusal(`its commits are damaged (${stderr.trim()})`);
    }
    return git;
  }
  return { files, openCommits };
}
