// The one way to run a gate on another tree than the job's own. No command runs twice on the same inputs.
import { requireDefined } from "../../src/base/errors.js";
import type { Edits } from "../../src/integrity/tree.js";
import type { Change } from "../../src/model/change.js";
import { getTimeoutMs } from "../../src/model/task.js";
import { editTree } from "../git/edit-tree.js";
import { type Commit, commitTree } from "../git/objects.js";
import { type CommandResult, type GateSetting, hasPassed, recordResult } from "./command-result.js";
import { type GateRunOptions, withCleanCheckout } from "./gates.js";
import { KeptResults } from "./kept-results.js";

/** A change that has been applied to the head. */
export interface Candidate {
  commit: Commit;
  /** The commit that it was applied to. */
  parent: string;
  parentTree: string;
  changes: Change[];
}

export interface CommandRequest extends GateRunOptions {
  /** The `kind` of its evidence. */
  kind: string;
  command: string;
  /**
   * Whether an earlier result on the same inputs will do. By default only a pass does, so that a kept failure never
   * refuses a later attempt.
   */
  mayReuse?: (earlier: CommandResult) => boolean;
}

/** Finds the result of the same command in a fresh checkout of the tree, or after the same commands there. */
async function findKeptResult(
  setting: GateSetting,
  tree: string,
  request: CommandRequest,
  after: readonly string[],
): Promise<CommandResult | undefined> {
  const { kind, command, env, timeoutMs = getTimeoutMs(setting), mayReuse = hasPassed } = request;
  const kept = new KeptResults(setting.workspace.repository, setting.job);
  for (const earlier of after.length > 0 ? [after, []] : [[]]) {
    const found = await kept.find({ tree, command, env, after: earlier }, setting.signal);
    if (!found || found.ending.ms > timeoutMs) continue;
    const result = await recordResult(setting, { kind, command, tree }, found);
    if (mayReuse(result)) return { ...result, evidence: { ...result.evidence, ms: 0, reused: true } };
  }
  return undefined;
}

/**
 * Finds kept results for the last of these commands, as many as possible. One that comes before a command that must run
 * is not reused, because it may make files which that command needs.
 */
export async function findKeptResults(
  setting: GateSetting,
  tree: string,
  requests: readonly CommandRequest[],
): Promise<CommandResult[]> {
  const commands = requests.map(({ command }) => command);
  const results: CommandResult[] = [];
  for (const [index, request] of [...requests.entries()].reverse()) {
    const result = await findKeptResult(setting, tree, request, commands.slice(0, index));
    if (!result) break;
    results.unshift(result);
  }
  return results;
}

/** Runs commands in one clean checkout, until one fails. If `setup` fails, that is the only result. */
export async function runOnCommit(
  setting: GateSetting,
  commit: Pick<Commit, "id" | "tree">,
  requests: readonly CommandRequest[],
): Promise<CommandResult[]> {
  const kept = await findKeptResults(setting, commit.tree, requests);
  if (kept.length === requests.length) return kept;
  return withCleanCheckout(setting, commit, async ({ failedSetup, run }) => {
    if (failedSetup) return [failedSetup];
    const results: CommandResult[] = [];
    for (const request of requests) {
      if (results.every(hasPassed)) results.push(await run(request.kind, request.command, request));
    }
    return results;
  });
}

/**
 * Runs a command on the candidate with some files altered. That tree is on no branch, so it never lands. Its commit
 * stands in the candidate's place, so that a gate which tests what differs from `HEAD~1` sees the whole change.
 */
export async function runOnEditedTree(
  setting: GateSetting,
  candidate: Candidate,
  edits: Edits,
  request: CommandRequest,
): Promise<CommandResult> {
  const { git } = setting.workspace.repository;
  const tree = await editTree(git, candidate.parentTree, candidate.commit.tree, edits);
  const id = await commitTree(git, { tree, parent: candidate.parent, message: "A trial, not countersigned\n" });
  const [result] = await runOnCommit(setting, { id, tree }, [request]);
  return requireDefined(result, "the command's result");
}
