// Checks a run's record against itself and against git. It writes nothing and needs no network.
import fs from "node:fs";
import path from "node:path";
import { evolve } from "../../machines/orchestrator/evolve.js";
import { computeSha256 } from "../../src/base/hash.js";
import { shortenHash } from "../../src/base/text/clip.js";
import { DamagedLog } from "../../src/events/chain.js";
import { nameRunBranch } from "../../src/model/refs.js";
import { formatCommand } from "../../src/projections/next-steps.js";
import { type Landing, type RecordSummary, summariseRecord } from "../../src/projections/record.js";
import type { RunState } from "../../src/state/state.js";
import { matchesApproval } from "../git/branch.js";
import type { Commit } from "../git/objects.js";
import { readEvents } from "../log/read.js";
import type { RunFiles } from "../log/store.js";
import { readIfThere } from "../system/durable.js";
import type { RecordOptions } from "./options.js";
import { type BranchReader, openBranchReader } from "./records/branch-reader.js";
import { openRecord } from "./records/open.js";

export interface Verification {
  run: string;
  ok: boolean;
  events: number;
  commits: number;
  /** The last event's hash. Kept elsewhere, it shows later that the log was not rewritten whole. */
  hash: string | null;
  problems: string[];
  warnings: string[];
}

interface Folded extends RecordSummary {
  state?: RunState;
  damage?: DamagedLog;
}

/** A live run may land while the log is read; then it is read again. */
const READINGS = 20;

/** Checks the log's hash chain and blobs, and that the run branch holds exactly the commits that the log approved. */
export async function verifyRun(options: RecordOptions): Promise<Verification> {
  const { files, openCommits } = await openRecord(options);
  const reader = await openBranchReader(await openCommits());
  const reached = readLastRecordedSeq(files);
  let tip = await reader.readTip(files.id);
  let folded = fold(files.log);
  for (let reading = 1; reading < READINGS; reading++) {
    const before = tip;
    tip = await reader.readTip(files.id);
    if (tip === before) break;
    folded = fold(files.log);
  }

  const { state, damage, landings } = folded;
  const { problems, warnings } = checkBlobs(files.blobs, folded.blobs);
  if (damage || !state) {
    problems.unshift((damage ?? new DamagedLog(1, "there is no whole event")).message);
  } else {
    if (state.run !== files.id) problems.push(`This is the log of the run ${state.run}. Put the right one back.`);
    if (reached > state.seq)
      problems.push(`The log ends at event ${state.seq}, but it once had ${reached}. Restore it.`);
    // A conversation lands nothing, and has no branch.
    if (!state.started.conversation) problems.push(...(await checkCommits(reader, state, folded, tip)));
  }
  const commits = landings.filter(({ commit }) => commit !== undefined).length;
  const counts = { events: state?.seq ?? 0, commits, hash: state?.hash ?? null };
  return { run: files.id, ok: problems.length === 0, ...counts, problems, warnings };
}

function fold(log: string): Folded {
  const folded: Folded = { landings: [], blobs: new Map() };
  try {
    for (const event of readEvents(log)) {
      folded.state = evolve(folded.state, event);
      summariseRecord(folded, event);
    }
  } catch (error) {
    if (!(error instanceof DamagedLog)) throw error;
    folded.damage = error;
  }
  return folded;
}

/** Returns the last event that the task records have seen. They may have been deleted, so 0 proves nothing. */
function readLastRecordedSeq({ records }: RunFiles): number {
  try {
    return Number((JSON.parse(readIfThere(records) ?? "") as { seq?: unknown }).seq) || 0;
  } catch {
    return 0;
  }
}

function checkBlobs(folder: string, blobs: RecordSummary["blobs"]): Pick<Verification, "problems" | "warnings"> {
  const [problems, missing] = [[] as string[], [] as number[]];
  for (const [name, seq] of blobs) {
    const file = path.join(folder, path.basename(name));
    if (!fs.existsSync(file)) missing.push(seq);
    else if (computeSha256(fs.readFileSync(file)) !== name) {
      problems.push(`The blob ${file}, which event ${seq} names, was altered. Restore it.`);
    }
  }
  const lost = `Blobs missing from ${folder}: ${missing.length}, the first named by event ${missing[0]}.`;
  return { problems, warnings: missing.length > 0 ? [lost] : [] };
}

async function checkCommits(
  reader: BranchReader,
  state: RunState,
  { landings }: RecordSummary,
  tip?: string,
): Promise<string[]> {
  const branch = nameRunBranch(state.run);
  const found = await reader.readCommits([...landings.flatMap(({ commit }) => commit ?? []), ...(tip ? [tip] : [])]);
  const problems: string[] = [];
  let parent = state.started.base;
  for (const { approval, commit: id } of landings) {
    if (id === undefined) continue;
    const commit = found.get(id);
    const subject = `The commit ${shortenHash(id)} of task ${approval.type === "commits.adopted" ? approval.data.task.id : approval.task}`;
    if (!commit) problems.push(`${subject} is not in the repository. Fetch it from a copy.`);
    else if (!isApproved(commit, approval, parent)) {
      problems.push(`${subject} is not the one that event ${approval.seq} approved.`);
    }
    parent = id;
  }

  if (tip === undefined) return [...problems, `${branch} is gone. Put it back: git branch ${branch} ${state.head}`];
  // A run that stopped between moving the branch and logging it has the approved commit as its tip.
  const [last, tipCommit] = [landings.at(-1), found.get(tip)];
  const landing = last && last.commit === undefined && tipCommit && isApproved(tipCommit, last.approval, state.head);
  if (tip === state.head || landing) return problems;
  return [
    ...problems,
    `${branch} is at ${shortenHash(tip)}, but the log's last commit is ${shortenHash(state.head)}: the branch was moved, ` +
      `or the log was cut. See the difference: git log --left-right ${shortenHash(state.head)}...${branch}\n` +
      `  To audit commits that a person added, and take them in: ${formatCommand(state, "adopt")}`,
  ];
}

/** The event that adopted commits names the last of them, and so fixes them all. */
function isApproved(commit: Commit, approval: Landing["approval"], parent: string): boolean {
  if (approval.type === "commits.adopted") return approval.data.parent === parent && approval.data.tree === commit.tree;
  return commit.parents.join() === parent && matchesApproval(commit, approval);
}
