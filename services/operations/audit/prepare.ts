// Turns the flags of `audit` into the range to judge and what judges it.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { BadInput } from "../../../src/base/errors.js";
import { normaliseInsidePath } from "../../../src/base/paths/globs.js";
import { shortenHash } from "../../../src/base/text/clip.js";
import { CONFIG_NAMES } from "../../../src/config/schema.js";
import { type Rulebook, deniesKeys } from "../../../src/model/settings.js";
import { DEFAULT_TIMEOUT } from "../../../src/model/task.js";
import { commitStagedFiles, commitWorkingTree } from "../../checkouts/working-tree.js";
import { toCanonicalPath, toRootRelative } from "../../config/user-files.js";
import { readCommit, readFileAt } from "../../git/objects.js";
import { type Repository, openRepository, requireRecentGit } from "../../git/repository.js";
import { MemoryBlobs } from "../../log/memory-blobs.js";
import { forgetRun } from "../../runs/forget.js";
import { openLocalWorkspace } from "../../worker/workspace.js";
import { type OperationOptions, ignoreNotice, resolveOption } from "../options.js";
import { chooseCommands, describeCommands, detectForChange } from "./commands.js";
import { loadBaseConfig, loadChosenConfig } from "./config.js";
import type { Judge } from "./judge.js";
import { type AuditRange, chooseRange } from "./range.js";
import type { AuditRequest } from "./request.js";

export interface JudgeOptions extends OperationOptions, AuditRequest {
  each?: boolean;
  signal?: AbortSignal;
  /** A workflow chose the commits, and the working tree holds nobody's work. */
  fromWorkflow?: boolean;
  /** More files that decide how a change is judged, such as the workflow that runs the audit. */
  guarded?: readonly string[];
}

export interface PreparedAudit {
  judge: Judge;
  range: AuditRange;
  /** The commit to judge. For uncommitted work, no ref names it. */
  head: string;
  /** What the audit leaves out. Each has been said already, as a notice. */
  notes: string[];
}

function refuseStrayFiles({ files }: AuditRequest): void {
  const stray = files?.find((pattern) => normaliseInsidePath(pattern.replace(/^!/, "")) === undefined);
  if (stray !== undefined)
    throw new BadInput(`--files ${stray} is outside the repository's files. Give a path relative to its root.`);
}

function describeRange({ base, head, uncommitted }: AuditRange, { each, staged }: JudgeOptions): string {
  const commits = each ? `each commit of ${head.name}` : head.name;
  return `${uncommitted ? `the ${staged ? "staged" : "uncommitted"} work` : commits} against ${base.name}`;
}

async function findHead(
  repository: Repository,
  range: AuditRange,
  { staged }: AuditRequest,
  rulebook: Rulebook,
): Promise<string> {
  if (staged) return commitStagedFiles(repository, range.head.id);
  return range.uncommitted ? (await commitWorkingTree(repository, deniesKeys(rulebook))).id : range.head.id;
}

/** Someone who has just written a config would otherwise think that it was used. */
async function explainUnusedConfig({ root, git }: Repository, base: AuditRange["base"]): Promise<string[]> {
  const name = CONFIG_NAMES.find((one) => fs.existsSync(path.join(root, one)));
  if (name === undefined || (await readFileAt(git, base.id, name))) return [];
  return [`${name} is not used, because ${base.name} does not have it. To judge by it, pass --config ${name}.`];
}

/** Lists the files that judge the change. One that the caller named is left out if it is new, so it may be added. */
async function listGuarded(
  { root, git }: Repository,
  options: JudgeOptions,
  { guarded, policies }: Rulebook,
  { base, uncommitted }: AuditRange,
): Promise<string[]> {
  if (options.changesRules) return [];
  const config = uncommitted ? resolveOption(options.cwd, options.config) : undefined;
  const named = config === undefined ? [] : [toCanonicalPath(config), ...policies.map(({ file }) => file)];
  const mayBeNew = [...named.flatMap((file) => toRootRelative(root, file) ?? []), ...(options.guarded ?? [])];
  const files = new Set([...guarded, ...mayBeNew]);
  for (const file of mayBeNew) if (!(await readFileAt(git, base.id, file))) files.delete(file);
  return [...files];
}

async function prepareAudit(options: JudgeOptions): Promise<PreparedAudit> {
  const { cwd, each, signal = new AbortController().signal, onNotice = ignoreNotice } = options;
  const namesBase = options.base !== undefined && !options.fromWorkflow;
  refuseStrayFiles(options);
  const repository = await openRepository(cwd);
  const { git } = repository;
  const [range] = await Promise.all([chooseRange(repository, options), requireRecentGit(git)]);
  const title = describeRange(range, options);
  onNotice(`auditing ${title}, from ${shortenHash(range.mergeBase)}`);

  const workspace = { ...openLocalWorkspace(repository, new MemoryBlobs()), publish: () => Promise.resolve() };
  const run = `audit-${randomUUID()}`;
  const chosen = resolveOption(cwd, options.config);
  const { config, settings, notes } =
    chosen === undefined
      ? await loadBaseConfig(
          workspace,
          await readCommit(git, range.base.id),
          { ...options, run, base: range.base.name },
          signal,
          onNotice,
        )
      : await loadChosenConfig(workspace, chosen, onNotice);
  if (chosen === undefined) notes.push(...(await explainUnusedConfig(repository, range.base)));
  if (!options.fromWorkflow) notes.push(...range.leftOut);
  for (const note of notes) onNotice(`note: ${note}`);

  const { rules } = settings.rulebook;
  const head = await findHead(repository, range, options, settings.rulebook);
  const { gate, setup } = await chooseCommands({
    ...{ flags: options, config, detect: () => detectForChange(git, range.base.id, head) },
    cure: "Pass --gate COMMAND.",
    // Scripts that name the base and the gate have always run without a setup.
    setupOnlyWithGate: namesBase,
  });
  for (const line of describeCommands({ gate, setup }, options, config)) onNotice(line);
  const guarded = await listGuarded(repository, options, settings.rulebook, range);
  const judge: Judge = {
    ...{ workspace, signal, setup, run },
    settings: { ...settings, rulebook: { ...settings.rulebook, guarded, rules: { "diff-size": "off", ...rules } } },
    known_failures: [...(config.known_failures ?? []), ...(options.knownFailure ?? [])],
    task: {
      ...{ id: "audit", gate, needs: [], acceptance: [], items: [], mode: "direct", attempts: 1, from_audit: true },
      title,
      files: options.files && [...options.files],
      changes_tests: options.changesTests,
      // No change is a likely mistake only when the user has named the commits.
      allow_empty: each || range.uncommitted || !namesBase,
      diagnostics: config.defaults?.diagnostics,
      timeout: config.defaults?.timeout ?? DEFAULT_TIMEOUT,
    },
  };
  return { judge, range, head, notes };
}

/** Lends a prepared audit to `use`, and then forgets what it cached. */
export async function withPreparedAudit<T>(
  options: JudgeOptions,
  use: (audit: PreparedAudit) => Promise<T>,
): Promise<T> {
  const audit = await prepareAudit(options);
  try {
    return await use(audit);
  } finally {
    await forgetRun(audit.judge.workspace.repository, audit.judge.run);
  }
}
