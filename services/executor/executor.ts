// The executor worker. It runs an executor machine for each phase of an attempt.
import { createActor, toPromise } from "xstate";
import {
  type ExecutorServices,
  type ExecutorStep,
  type ExecutorStepResult,
  executorMachine,
} from "../../machines/executor.js";
import { type PhaseJob, type PhaseResult, phaseJobSchema } from "../../src/protocol/messages.js";
import { type Link, type Worker, type WorkerPorts, startWorker } from "../worker/worker.js";
import type { Workspace } from "../worker/workspace.js";
import type { PhaseContext } from "./context.js";
import { leaseCheckout, releaseLease, setUpCheckout } from "./steps/checkout.js";
import { runTaskAgent, runTaskCommand } from "./steps/run.js";
import { collectTaskArtifacts, placeTestsOfWork, restoreEarlierWork, savePhaseWork } from "./steps/work.js";

/** The function that does each step. machines/executor.ts says when it runs. */
const STEPS: Record<ExecutorStep, (phase: PhaseContext) => Promise<ExecutorStepResult | void> | void> = {
  lease: leaseCheckout,
  setUp: setUpCheckout,
  restoreWork: restoreEarlierWork,
  placeTests: placeTestsOfWork,
  runAgent: runTaskAgent,
  runCommand: runTaskCommand,
  collectArtifacts: collectTaskArtifacts,
  save: savePhaseWork,
  release: releaseLease,
};

export function createExecutorServices(workspace: Workspace, job: PhaseJob, link: Link): ExecutorServices {
  const phase: PhaseContext = { workspace, job, link, earlierWork: null, resumed: false };
  return { runStep: async (step) => (await STEPS[step](phase)) ?? {}, isStopped: () => link.signal.aborted };
}

/** Runs one job through an executor machine. It never rejects: an error is an outcome of the kind `trouble`. */
export function runPhaseJob(job: PhaseJob, services: ExecutorServices): Promise<PhaseResult> {
  return toPromise(createActor(executorMachine, { input: { job, services } }).start());
}

export function startExecutor(
  ports: WorkerPorts,
  createServices: (job: PhaseJob, link: Link) => ExecutorServices,
): Worker {
  return startWorker(ports, "executor", phaseJobSchema, (job, link) => runPhaseJob(job, createServices(job, link)));
}
