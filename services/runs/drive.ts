// Drives a run with all three roles in this process.
import type { Input } from "../../machines/orchestrator/input.js";
import type { Event } from "../../src/events/schema.js";
import { type RunState, isFinished } from "../../src/state/state.js";
import { createAuditorTools, startAuditor } from "../auditor/auditor.js";
import { LocalBus } from "../bus/local.js";
import { createExecutorServices, startExecutor } from "../executor/executor.js";
import type { Repository } from "../git/repository.js";
import { FileBlobs } from "../log/file-blobs.js";
import type { RunFiles } from "../log/store.js";
import { realClock } from "../system/clock.js";
import { openLocalWorkspace } from "../worker/workspace.js";
import { serveDecisions } from "./decision-socket.js";
import { forgetRun } from "./forget.js";
import { holdRun } from "./hold.js";
import { createResumeInput, withOrchestrator } from "./with-orchestrator.js";

export interface Drive {
  repository: Repository;
  files: RunFiles;
  /** Inputs to take before the run goes on, such as a reloaded config. */
  before?: (state: RunState) => Promise<Input[]>;
  /** Aborting it interrupts the run. */
  signal: AbortSignal;
  onEvents: (events: readonly Event[], state: RunState) => void;
  say: (line: string) => void;
}

export async function driveRun({ repository, files, before, signal, onEvents, say }: Drive): Promise<RunState> {
  const held = holdRun(files);
  try {
    const { state, log } = held;
    const first = isFinished(state) ? [] : [...((await before?.(state)) ?? []), createResumeInput(state)];
    const workspace = openLocalWorkspace(repository, new FileBlobs(files.blobs));
    const ports = { bus: new LocalBus(), clock: realClock };
    return await withOrchestrator(
      { ...ports, workspace, files, state, first, log, say, onEvents },
      async (orchestrator) => {
        const workers = [
          startExecutor({ ...ports, name: "executor" }, (job, link) => createExecutorServices(workspace, job, link)),
          startAuditor(
            { ...ports, name: "auditor" },
            createAuditorTools(() => workspace),
          ),
        ];
        const stopServing = await serveDecisions(files.folder, (input) => orchestrator.submit(input));
        signal.addEventListener("abort", () => {
          say("stopping the agents and saving their work");
          orchestrator.interrupt();
        });
        try {
          const last = signal.aborted ? state : await orchestrator.run({ first, survivors: false });
          if (isFinished(last)) await forgetRun(repository, last.run);
          return last;
        } finally {
          stopServing();
          await Promise.all(workers.map((worker) => worker.close(true)));
        }
      },
    );
  } finally {
    held.release();
  }
}
