// Makes a new run: checks that it can start, then writes its first event.
import path from "node:path";
import { BadInput, CannotGoOn } from "../../src/base/errors.js";
import { clip, listSome, shortenHash } from "../../src/base/text/clip.js";
import { NO_EVENTS, seal } from "../../src/events/chain.js";
import type { DataOf } from "../../src/events/schema.js";
import type { Flags } from "../../src/model/flags.js";
import { DEFAULT_TIMEOUT } from "../../src/model/task.js";
import { suggestKnownFailures } from "../../src/runners/known-failures.js";
import { type CommandResult, hasPassed } from "../auditor/command-result.js";
import { withCleanCheckout } from "../auditor/gates.js";
import { explainDotFolder } from "../checkouts/dot-folder.js";
import { isBranchFree } from "../git/branch.js";
import { type Commit, readCommit } from "../git/objects.js";
import { explainUnfetched } from "../git/partial.js";
import { findBranchRef } from "../git/remotes.js";
import {
  type Repository,
  listUncommittedPaths,
  readAuthor,
  requireRecentGit,
  resolveCommit,
} from "../git/repository.js";
import { warnOfExposedGates } from "../inputs/exposed-gates.js";
import type { PlanSource, RunInputs } from "../inputs/inputs.js";
import { describePinnedSource } from "../inputs/plan-place.js";
import { makeReady } from "../inputs/readiness.js";
import { FileBlobs } from "../log/file-blobs.js";
import { formatLogLines } from "../log/file-log.js";
import { MemoryBlobs } from "../log/memory-blobs.js";
import type { RunFiles, RunStore } from "../log/store.js";
import { describeExit } from "../process/launch.js";
import { explainUnsafeCommand } from "../system/bash.js";
import { syncFolder, writeDurably } from "../system/durable.js";
import { tryLock } from "../system/lock.js";
import { openLocalWorkspace } from "../worker/workspace.js";
import { listDoubtedPrograms, requirePrograms } from "./check-programs.js";
import { forgetRun } from "./forget.js";

export interface NewRun {
  repository: Repository;
  store: RunStore;
  source: PlanSource;
  inputs: RunInputs;
  flags: Flags;
  id?: string;
  base?: string;
  allowRed: boolean;
  signal: AbortSignal;
  say: (line: string) => void;
}

export async function createRun(request: NewRun): Promise<RunFiles> {
  const { repository, store, source, inputs, flags } = request;
  const { git } = repository;
  const [id, base, author, branch] = await Promise.all([
    chooseId(request),
    findBase(request),
    readAuthor(git),
    findBranchRef(git, request.base ?? "HEAD"),
    requireRecentGit(git),
  ]);
  const lack = await explainUnfetched(git, base.id);
  if (lack) throw new BadInput(`${lack.message} ${lack.cure}`);
  refuseUnsafeCommands(inputs);
  if (request.base === undefined) await warnOfUncommitted(request);
  for (const warning of await warnOfExposedGates(git, base.id, inputs)) request.say(warning);
  const unsandboxed = await makeReady(inputs.settings, repository.root, request.say);
  // An earlier run may have had this id.
  await forgetRun(repository, id);
  await checkBase(request, id, base);

  const files = store.files(id);
  const lock = tryLock(files.folder);
  try {
    if (!lock || store.has(id))
      throw new CannotGoOn(`Another process has just started the run ${id}. Follow it with: countersign status`);
    const blobs = new FileBlobs(files.blobs);
    await blobs.put(source.text);
    for (const bundle of inputs.bundles) await blobs.put(bundle);
    const { plan, settings, format } = inputs;
    const data: DataOf<"run.started"> = {
      source: describePinnedSource(source, format, repository.root),
      keeps_spaces: true,
      root: repository.root,
      plan,
      settings: { ...settings, unsandboxed },
      flags,
      branch,
      base: base.id,
      tree: base.tree,
      author,
    };
    writeDurably(files.log, formatLogLines(seal(id, NO_EVENTS, [{ type: "run.started", data }], Date.now())));
    for (const folder of [path.dirname(files.folder), store.folder, repository.gitDir]) syncFolder(folder);
  } finally {
    lock?.release();
  }
  return files;
}

/** Finds out now, and not after an agent has worked, that this machine's bash cannot be trusted with a command. */
function refuseUnsafeCommands({ plan }: RunInputs): void {
  const ofTasks = plan.tasks.flatMap(({ gate, hidden_gate, run, diagnostics }) => [
    gate,
    hidden_gate,
    run,
    diagnostics,
  ]);
  for (const command of new Set([plan.setup, ...(plan.validation ?? []), ...ofTasks])) {
    const danger = command && explainUnsafeCommand(command);
    if (danger) throw new BadInput(danger);
  }
}

async function chooseId({ id, inputs, store, repository: { git } }: NewRun): Promise<string> {
  const isFree = async (name: string): Promise<boolean> => !store.has(name) && (await isBranchFree(git, name));
  if (id !== undefined) {
    if (await isFree(id)) return id;
    throw new BadInput(`The id ${id} is taken, by a run or by its branch or refs. Choose another --id.`);
  }
  const stem =
    inputs.plan.name
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "-")
      .slice(0, 48)
      .replace(/^-|-$/g, "") || "run";
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`;
    if (await isFree(name)) return name;
  }
}

async function findBase({ base, repository: { git } }: NewRun): Promise<Commit> {
  const commit = await resolveCommit(git, base ?? "HEAD");
  if (commit !== undefined) return readCommit(git, commit);
  throw new BadInput(
    base === undefined
      ? "This repository has no commit yet. Make one, then run again."
      : `--base ${base} is no commit. Name a branch, a tag or a commit.`,
  );
}

async function warnOfUncommitted({ repository, inputs, flags, say }: NewRun): Promise<void> {
  const isOwnFile = (file: string): boolean =>
    inputs.settings.rulebook.guarded.includes(file) || path.join(repository.root, file) === flags.ledger;
  const paths = (await listUncommittedPaths(repository.git)).filter((file) => !isOwnFile(file));
  if (paths.length > 0)
    say(`warning: the run starts from HEAD, so uncommitted changes will not be in it: ${listSome(paths, 5)}`);
}

/** Runs `setup` and the shared gate on the base, so that no agent is paid to find out that they were already broken. */
async function checkBase(
  { repository, inputs, allowRed, signal, say }: NewRun,
  run: string,
  base: Commit,
): Promise<void> {
  const { plan, settings } = inputs;
  const gate = allowRed ? undefined : inputs.sharedGate;
  const doubts = allowRed ? [] : await listDoubtedPrograms(repository.git, base.tree, plan);
  const checks = [plan.setup && "setup", gate && "the shared gate"].filter(Boolean);
  if (checks.length + doubts.length === 0) return;
  say(`checking ${checks.join(" and ") || "the gates' programs"} on the base ${shortenHash(base.id)}`);
  const timeout = plan.tasks.find((task) => task.gate === gate)?.timeout ?? DEFAULT_TIMEOUT;
  const workspace = openLocalWorkspace(repository, new MemoryBlobs());
  const createRefusal = ({ ending, evidence, advice }: CommandResult, cure: string): BadInput =>
    new BadInput(
      `The ${evidence.kind} \`${evidence.command}\` ${describeExit(ending)} on the base, before any change:\n${clip(ending.output, 8000).trimEnd()}\n${[advice, explainDotFolder(repository, settings), cure].filter(Boolean).join("\n")}`,
    );

  await withCleanCheckout(
    {
      workspace,
      job: { run, id: 0, slot: 0, settings, setup: plan.setup, known_failures: plan.known_failures },
      timeout,
      signal,
    },
    base,
    async (gateCheckout) => {
      if (gateCheckout.failedSetup)
        throw createRefusal(
          gateCheckout.failedSetup,
          "It runs in a clean checkout of the last commit. Mend it, then run again.",
        );
      const ran = gate === undefined ? undefined : await gateCheckout.run("gate", gate);
      await requirePrograms(gateCheckout, doubts, plan.setup);
      if (!ran || hasPassed(ran)) return;
      const missing =
        plan.setup === undefined
          ? "It runs in a clean checkout: if it needs dependencies, give the plan a `setup`. "
          : "";
      const cure = `${missing}Mend it, or pass --allow-red if the plan is meant to turn it green.`;
      throw createRefusal(ran, [cure, ...suggestKnownFailures(ran)].join("\n"));
    },
  );
}
