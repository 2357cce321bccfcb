// Hands a branch to the auditor as if an agent had made it. No run is made, and no ref is written.
import { randomUUID } from "node:crypto";
import { warnIfFlaky } from "../../../machines/orchestrator/decide/queue.js";
import { BadInput, CannotGoOn } from "../../../src/base/errors.js";
import { normaliseInsidePath } from "../../../src/base/paths/globs.js";
import { shortenHash } from "../../../src/base/text/clip.js";
import type { Inspection } from "../../../src/events/schema.js";
import { buildVerdict } from "../../../src/model/findings.js";
import { DEFAULT_TIMEOUT } from "../../../src/model/task.js";
import type { Audit } from "../../../src/projections/audit.js";
import type { GateJob } from "../../../src/protocol/messages.js";
import { createAuditorServices, runAuditJob } from "../../auditor/auditor.js";
import { forgetResults } from "../../auditor/kept-results.js";
import { listChangedPaths } from "../../git/changes.js";
import type { Git } from "../../git/git.js";
import { commitTree, readCommit } from "../../git/objects.js";
import { type Repository, requireRecentGit, resolveCommit } from "../../git/repository.js";
import { MemoryBlobs } from "../../log/memory-blobs.js";
import { maskDeep } from "../../secrets/known.js";
import { openLocalWorkspace } from "../../worker/workspace.js";
import { loadBaseConfig, loadChosenConfig } from "./config.js";

const MOST_MESSAGES = 200;

export interface AuditRequest {
  base: string;
  head: string;
  /** The config that judges, in place of the one that `base` has. */
  config?: string;
  gate?: string;
  setup?: string;
  files?: string[];
  changesTests?: boolean;
  /** Tests that may stay red, besides those of the config. */
  knownFailure?: string[];
}

async function requireCommit(git: Git, flag: string, ref: string): Promise<string> {
  const commit = await resolveCommit(git, ref);
  if (commit !== undefined) return commit;
  throw new BadInput(`${flag} ${ref} is no commit. Name a branch, a tag or a commit; in CI, fetch it first.`);
}

export async function auditBranch(
  repository: Repository,
  request: AuditRequest,
  signal: AbortSignal,
  say: (line: string) => void,
): Promise<Audit> {
  const { git } = repository;
  const stray = request.files?.find((pattern) => normaliseInsidePath(pattern.replace(/^!/, "")) === undefined);
  if (stray !== undefined)
    throw new BadInput(`--files ${stray} is outside the repository's files. Give a path relative to its root.`);
  const [base, head] = await Promise.all([
    requireCommit(git, "--base", request.base),
    requireCommit(git, "--head", request.head),
    requireRecentGit(git),
  ]);
  const from = await git.runOrUndefined(["merge-base", base, head]);
  if (from === undefined) {
    throw new BadInput(
      `${request.base} and ${request.head} have no commit in common. If this clone is shallow, run: git fetch --unshallow`,
    );
  }

  const blobs = new MemoryBlobs();
  const workspace = { ...openLocalWorkspace(repository, blobs), publish: () => Promise.resolve() };
  const { config, settings } =
    request.config === undefined
      ? await loadBaseConfig(workspace, await readCommit(git, base), request, signal, say)
      : await loadChosenConfig(workspace, request.config, say);
  const gate = request.gate ?? config.defaults?.gate;
  if (gate === undefined) throw new BadInput("There is no gate, and a gate is never guessed. Pass --gate COMMAND.");

  const { tree } = await readCommit(git, head);
  const title = `${request.head} against ${request.base}`;
  const report = { status: "PASS", summary: title, files_created: [], concerns: [] } satisfies Partial<
    GateJob["report"]
  >;
  const job: GateJob = {
    ...{ kind: "gate", run: `audit-${randomUUID()}`, id: 1, slot: 0, head: from, ahead: [], approved: [] },
    settings: {
      ...settings,
      rulebook: { ...settings.rulebook, rules: { "diff-size": "off", ...settings.rulebook.rules } },
    },
    setup: request.setup ?? config.setup,
    known_failures: [...(config.known_failures ?? []), ...(request.knownFailure ?? [])],
    work: await commitTree(git, { tree, parent: from, message: `${title}\n` }),
    commit_messages: await git.run(["log", `--max-count=${MOST_MESSAGES}`, "--format=%B", `${from}..${head}`]),
    report: { ...report, files_modified: await listChangedPaths(git, from, tree) },
    task: {
      ...{ id: "audit", title, gate, needs: [], acceptance: [], items: [], mode: "direct", attempts: 1 },
      files: request.files,
      changes_tests: request.changesTests,
      diagnostics: config.defaults?.diagnostics,
      timeout: config.defaults?.timeout ?? DEFAULT_TIMEOUT,
    },
  };
  say(`auditing ${shortenHash(head)} from the merge base ${shortenHash(from)}`);
  const [first, last] = await inspectUntilSure(job).finally(() => forgetResults(repository, job.run));
  const findings = [...last.findings, ...warnIfFlaky(last === first ? undefined : first, last)];
  const runs = last === first ? first.evidence : [...first.evidence, ...last.evidence];
  const evidence = await Promise.all(
    runs.map(async (one) => ({ ...one, output: String(await blobs.get(one.output)), tests: undefined })),
  );
  return {
    ...buildVerdict("post_execution", findings, last.notes),
    base,
    head,
    merge_base: from,
    paths: last.paths,
    evidence,
  };

  async function inspectUntilSure(order: GateJob): Promise<[first: Inspection, last: Inspection]> {
    const inspection = await inspect(order);
    return [inspection, inspection.rerun ? await inspect(order) : inspection];
  }

  async function inspect(order: GateJob): Promise<Inspection> {
    const result = await runAuditJob(order, createAuditorServices(workspace, order, signal));
    if (result.kind === "gate") return maskDeep(result.inspection);
    throw new CannotGoOn(result.kind === "trouble" ? result.message : "The audit was interrupted.");
  }
}
