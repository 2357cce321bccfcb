// Makes a run from another one, either with its events up to some point, or with its landed work on a new base.
import fs from "node:fs";
import path from "node:path";
import {
  type CarriedWork,
  type Forking,
  buildRestartEvent,
  forkAt,
  forkOnto,
} from "../../../machines/orchestrator/decide/forks.js";
import { evolve } from "../../../machines/orchestrator/evolve.js";
import { owed } from "../../../machines/orchestrator/owed.js";
import { BadInput, CannotGoOn } from "../../../src/base/errors.js";
import { listSome } from "../../../src/base/text/clip.js";
import { NO_EVENTS, type Sealed, seal } from "../../../src/events/chain.js";
import type { Event } from "../../../src/events/schema.js";
import { deny } from "../../../src/model/findings.js";
import { nameRunBranch, nameRunRefs, nameSuppliedRef } from "../../../src/model/refs.js";
import type { RunState } from "../../../src/state/state.js";
import { isBranchFree } from "../../git/branch.js";
import type { Git } from "../../git/git.js";
import { type Commit, commitTree, readCommit } from "../../git/objects.js";
import { addMergedCommits, pickWork } from "../../git/pick.js";
import { FileBlobs } from "../../log/file-blobs.js";
import { formatLogLines } from "../../log/file-log.js";
import { foldEvents, readEvents } from "../../log/read.js";
import type { RunFiles, RunStore } from "../../log/store.js";
import { listIfThere, syncFolder, writeDurably } from "../../system/durable.js";
import { tryLock } from "../../system/lock.js";
import { TranscriptStore } from "../../transcripts/store.js";

/** A run up to some event. */
export interface Past {
  files: RunFiles;
  events: Event[];
  state: RunState;
}

export interface ForkRequest extends Forking {
  git: Git;
  store: RunStore;
  id: string;
  past: Past;
  /** The new base, and the full name of the branch that it was taken from. */
  onto?: Commit & { branch?: string };
  /** The new plan's text and the new config's policies. */
  texts: string[];
}

interface Beginning {
  log: Buffer;
  state: RunState;
  refs: Map<string, string>;
}

export function readPast(files: RunFiles, until?: number): Past {
  const events: Event[] = [];
  for (const event of readEvents(files.log)) if (events.push(event) === until) break;
  if (until !== undefined && events.length < until) {
    throw new BadInput(
      `--at ${until}: the run ${files.id} has ${events.length} events. Choose one from: countersign log --run ${files.id}`,
    );
  }
  return { files, events, state: foldEvents(events) };
}

export async function createFork(request: ForkRequest): Promise<RunState> {
  const { git, store, id, past, onto } = request;
  const files = store.files(id);
  if (store.has(id) || !(await isBranchFree(git, id))) {
    throw new BadInput(`The id ${id} is taken, by a run or by its branch or refs. Choose another --id.`);
  }
  const { log, state, refs } = await (onto ? beginOnto(request, onto) : beginAt(request));
  refs.set(`refs/heads/${nameRunBranch(id)}`, state.head);

  const lock = tryLock(files.folder);
  try {
    if (!lock || store.has(id))
      throw new CannotGoOn(`Another process has just started the run ${id}. Choose another --id.`);
    shareBlobs(past.files.blobs, files.blobs);
    if (!onto) new TranscriptStore(past.files).copyTo(new TranscriptStore(files), selectEndedJobs(past.state));
    for (const text of request.texts) await new FileBlobs(files.blobs).put(text);
    await git.run(["update-ref", "--stdin"], {
      input: [...refs].map(([ref, commit]) => `create ${ref} ${commit}\n`).join(""),
    });
    writeDurably(files.log, log);
    syncFolder(path.dirname(files.folder));
  } finally {
    lock?.release();
  }
  return state;
}

/** Returns a test for the jobs that had ended. What a job that was still running made later belongs only to the first run. */
function selectEndedJobs(state: RunState): (job: number) => boolean {
  const inFlight = new Set(owed({ ...state, phase: "running" }).map(({ id }) => id));
  return (job) => job <= state.seq && !inFlight.has(job);
}

function applyBatch(state: RunState, batch: readonly Sealed[]): RunState {
  return batch.reduce((sum, { event }) => evolve(sum, event), state);
}

/** The past is copied byte for byte, so its hashes, and the commits whose trailers cite them, stay what they were. */
async function beginAt(request: ForkRequest): Promise<Beginning> {
  const { git, id, past, now } = request;
  const { state: from, events } = past;
  const batch = seal(id, from, forkAt(from, id, request), now);
  const whole = fs.readFileSync(past.files.log);
  const end = events.reduce((offset) => whole.indexOf(10, offset) + 1, 0);

  const [old, refs] = [nameRunRefs(from.run), new Map<string, string>()];
  const hasEnded = selectEndedJobs(from);
  const listing = await git.run([
    "for-each-ref",
    "--format=%(objectname) %(refname)",
    `${old}_jobs`,
    `${old}_supplied`,
  ]);
  for (const [, commit = "", name = "", number] of listing.matchAll(/^(\w+) \S+\/(_jobs\/(\d+)|_supplied\/\w+)$/gm)) {
    if (hasEnded(Number(number ?? 0))) refs.set(nameRunRefs(id) + name, commit);
  }
  for (const { type, data } of events) {
    if (type === "work.kept" && data.commit !== null)
      refs.set(nameRunRefs(id) + data.ref.split("/").slice(3).join("/"), data.commit);
  }
  return {
    log: Buffer.concat([whole.subarray(0, end), Buffer.from(formatLogLines(batch))]),
    state: applyBatch(from, batch),
    refs,
  };
}

async function beginOnto(request: ForkRequest, onto: Commit): Promise<Beginning> {
  const { git, id, past, now } = request;
  const first = seal(id, NO_EVENTS, [buildRestartEvent(past.state, onto)], now);
  const fresh = foldEvents(first.map(({ event }) => event));
  const work = await collectCarriedWork(git, past, onto.id);
  const batch = seal(id, fresh, forkOnto(fresh, past.state, work, request), now);
  const commits = work.flatMap(({ change }) => change?.commit ?? []);
  const refs = new Map(commits.map((commit) => [nameSuppliedRef(id, commit), commit]));
  return { log: Buffer.from(formatLogLines([...first, ...batch])), state: applyBatch(fresh, batch), refs };
}

/**
 * Collects each task's landed work, in the order in which it first landed. A task that landed twice is carried as one
 * change.
 */
async function collectCarriedWork(git: Git, { events, state }: Past, onto: string): Promise<CarriedWork[]> {
  const work = new Map<string, CarriedWork>();
  let base = state.started.base;
  for (const { type, task = "", data } of events) {
    const earlier = work.get(task);
    if (type === "task.completed" && !earlier) work.set(task, { task });
    if (type === "commits.adopted") {
      const parent = await addMergedCommits(git, base, data.commit, onto);
      const own = { tree: data.tree, parent, message: `${data.task.title}\n` };
      const commit = parent === base ? data.work : await commitTree(git, own);
      work.set(data.task.id, { task: data.task.id, change: { base: parent, commit } });
      base = data.commit;
    }
    if (type !== "task.landed") continue;
    if (earlier?.change) work.set(task, await squashLandings(git, task, earlier.change, data.commit));
    else if (!earlier?.fault) work.set(task, { task, change: { base, commit: data.commit } });
    base = data.commit;
  }
  return [...work.values()];
}

async function squashLandings(
  git: Git,
  task: string,
  first: { base: string; commit: string },
  second: string,
): Promise<CarriedWork> {
  const both = await pickWork(git, await readCommit(git, first.commit), second);
  if ("conflicts" in both) {
    const message = `It landed twice, and another task changed ${listSome(both.conflicts)} in between, so it cannot be carried over as one change.`;
    return { task, fault: deny("conflict", message) };
  }
  const { tree, message } = both.commit;
  return { task, change: { base: first.base, commit: await commitTree(git, { tree, parent: first.base, message }) } };
}

/** A blob never changes, so a link is as good as a copy. */
function shareBlobs(from: string, to: string): void {
  fs.mkdirSync(to, { recursive: true });
  for (const name of listIfThere(from).filter((entry) => /^\w{64}$/.test(entry))) {
    try {
      fs.linkSync(path.join(from, name), path.join(to, name));
    } catch {
      if (!fs.existsSync(path.join(to, name)))
        writeDurably(path.join(to, name), fs.readFileSync(path.join(from, name)));
    }
  }
  syncFolder(to);
}
