// Hands a commit to the auditor as if an agent had made it. No run is made, and no ref is written.
import { warnIfFlaky } from "../../../machines/orchestrator/decide/queue.js";
import { CannotGoOn } from "../../../src/base/errors.js";
import type { Inspection } from "../../../src/events/schema.js";
import { findFirstChange, withFirstChangedLines } from "../../../src/model/change-lines.js";
import { buildVerdict } from "../../../src/model/findings.js";
import type { Audit } from "../../../src/projections/audit.js";
import type { GateJob } from "../../../src/protocol/messages.js";
import { createAuditorServices, runAuditJob } from "../../auditor/auditor.js";
import { readChanges } from "../../git/changes.js";
import { commitTree, readCommit } from "../../git/objects.js";
import { maskDeep } from "../../secrets/known.js";
import type { Workspace } from "../../worker/workspace.js";

const MOST_MESSAGES = 200;

/** What judges a change. Changes that are judged under the same `run` share the results of their commands. */
export interface Judge extends Pick<
  GateJob,
  "run" | "settings" | "setup" | "known_failures" | "task" | "artifacts" | "waived"
> {
  workspace: Workspace;
  signal: AbortSignal;
  /** Whether no gate has seen the tree that the change starts from, so that even an empty change is gated. */
  isNewTree?: boolean;
}

async function inspect({ workspace, signal }: Judge, job: GateJob): Promise<Inspection> {
  const result = await runAuditJob(job, createAuditorServices(workspace, job, signal));
  if (result.kind === "gate") return maskDeep(result.inspection);
  throw new CannotGoOn(result.kind === "trouble" ? result.message : "The audit was interrupted.");
}

/** Validates what differs between a commit and one of its ancestors. A failed gate is run once more, as in a run. */
export async function judgeCommit(judge: Judge, from: string, head: string): Promise<Omit<Audit, "base">> {
  const { workspace, run, settings, setup, known_failures, task, artifacts, waived } = judge;
  const { git } = workspace.repository;
  const { tree } = await readCommit(git, head);
  const changes = await readChanges(git, from, tree);
  const range = { head, merge_base: from };
  if (changes.length === 0 && task.allow_empty && !judge.isNewTree)
    return { ...buildVerdict("post_execution", []), ...range, paths: [], evidence: [] };

  const files_modified = changes.map(({ path }) => path);
  const job: GateJob = {
    ...{
      kind: "gate",
      run,
      id: 1,
      slot: 0,
      head: from,
      ahead: [],
      approved: [],
      settings,
      setup,
      known_failures,
      task,
    },
    artifacts,
    waived,
    work: await commitTree(git, { tree, parent: from, message: `${task.title}\n` }),
    commit_messages: await git.run(["log", `--max-count=${MOST_MESSAGES}`, "--format=%B", `${from}..${head}`]),
    report: { status: "PASS", summary: task.title, files_modified, files_created: [], concerns: [] },
  };
  const first = await inspect(judge, job);
  const second = first.rerun ? await inspect(judge, job) : undefined;
  const last = second ?? first;
  const findings = withFirstChangedLines([...last.findings, ...warnIfFlaky(second && first, last)], changes);
  const evidence = await Promise.all(
    [...first.evidence, ...(second?.evidence ?? [])].map(async (one) => ({
      ...one,
      output: String(await workspace.blobs.get(one.output)),
      tests: undefined,
    })),
  );
  return {
    ...buildVerdict("post_execution", findings, last.notes),
    ...range,
    paths: last.paths,
    first_change: maskDeep(findFirstChange(changes)),
    evidence,
  };
}
