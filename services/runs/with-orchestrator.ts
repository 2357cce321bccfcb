// Sets up a run's orchestrator and cleans up after it, both in a single process and in a cluster.
import type { Input } from "../../machines/orchestrator/input.js";
import { type RunState, isFinished, listTasks } from "../../src/state/state.js";
import { createMovedBranchError, ensureBranch, inspectBranch } from "../git/branch.js";
import { requireSigner } from "../git/signing.js";
import { makeReady } from "../inputs/readiness.js";
import type { RunFiles } from "../log/store.js";
import { Orchestrator, type OrchestratorPorts } from "../orchestrator/orchestrator.js";
import { createOwnWork } from "../orchestrator/own-work.js";
import { findSandboxObstacle } from "../sandbox/availability.js";
import { TranscriptStore } from "../transcripts/store.js";
import { recoverWork } from "../worker/saved-work.js";
import type { Workspace } from "../worker/workspace.js";
import { DerivedFiles } from "./derived-files.js";
import { Notifier } from "./notify.js";

/**
 * Prepares the repository before a run goes on. It checks that the branch is where the log left it, and saves unsaved
 * work.
 */
async function prepareTakeover(workspace: Workspace, state: RunState): Promise<void> {
  const { git } = workspace.repository;
  const { tip } = await inspectBranch(git, state.run);
  if (tip === undefined) await ensureBranch(git, state.run, state.head);
  // While a landing is in progress, the tip may be the commit that is landing. The landing step checks that.
  else if (tip !== state.head && state.queue.phase !== "moving") throw createMovedBranchError(state.run, state.head);
  await recoverWork(workspace, state.run);
}

/** Returns the input that makes a stopped run go on. */
export function createResumeInput(state: RunState): Input {
  const fresh = state.phase === "running" && listTasks(state).every(({ attempts }) => attempts === 0);
  if (fresh && state.validation.lostJobs === 0) return { type: "tick" };
  const { settings } = state;
  return {
    type: "resume",
    unsandboxed: settings.sandbox === "auto" ? findSandboxObstacle(settings)?.cause : undefined,
  };
}

export interface OrchestratorSetup extends Pick<OrchestratorPorts, "log" | "bus" | "clock" | "onEvents"> {
  workspace: Workspace;
  files: RunFiles;
  state: RunState;
  /** The inputs that the orchestrator will be given first. */
  first: readonly Input[];
  say: (line: string) => void;
}

/** Calls `use` with an orchestrator for a run that this process holds. */
export async function withOrchestrator(
  setup: OrchestratorSetup,
  use: (orchestrator: Orchestrator) => Promise<RunState>,
): Promise<RunState> {
  const { workspace, files, state, first, say, log, bus, clock, onEvents } = setup;
  const derived = new DerivedFiles(files, state, say);
  const notifier = new Notifier(say);
  try {
    if (isFinished(state)) return state;
    const reloaded = first.findLast((input) => input.type === "reload");
    await makeReady(reloaded?.data.settings ?? state.settings, workspace.repository.root, say);
    await requireSigner(workspace.repository.git);
    await prepareTakeover(workspace, state);
    const orchestrator = new Orchestrator(state, {
      log,
      bus,
      clock,
      ownWork: createOwnWork(workspace),
      transcripts: new TranscriptStore(files),
      onEvents(events, after) {
        derived.add(events, after);
        notifier.add(events, after);
        onEvents?.(events, after);
      },
    });
    return await use(orchestrator);
  } finally {
    derived.flush();
    await notifier.waitUntilSent();
  }
}
