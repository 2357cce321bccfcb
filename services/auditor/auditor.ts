// The auditor worker. It runs an auditor machine for each job, and judges agents' tool calls.
import { createActor, toPromise } from "xstate";
import * as z from "zod";
import { type AuditStep, type AuditStepResult, type AuditorServices, auditorMachine } from "../../machines/auditor.js";
import { type Finding, limitFindings } from "../../src/model/findings.js";
import { judgeAction } from "../../src/policies/judge.js";
import {
  type AuditJob,
  type AuditResult,
  type JudgeRequest,
  SUBJECTS,
  auditJobSchema,
  judgeRequestSchema,
} from "../../src/protocol/messages.js";
import { loadPolicySet } from "../policies/policy-set.js";
import { type Link, type Worker, type WorkerPorts, startWorker } from "../worker/worker.js";
import type { Workspace } from "../worker/workspace.js";
import type { AuditContext } from "./context.js";
import { analyseTests } from "./steps/analyse.js";
import { applyChange } from "./steps/apply.js";
import { runChallenge } from "./steps/challenge.js";
import { prepareGateCheckout, releaseGateCheckout } from "./steps/checkout.js";
import { checkForClash } from "./steps/clash.js";
import { runDiagnostics } from "./steps/diagnose.js";
import { checkEnvironment } from "./steps/environment.js";
import { checkFitted } from "./steps/fitted.js";
import { runHiddenGate, runTaskGate } from "./steps/gate.js";
import { askPolicies } from "./steps/judge.js";
import { runMutants } from "./steps/mutants.js";
import { restoreTrackedFiles } from "./steps/restore.js";
import { runChangeTrials } from "./steps/trials.js";
import { runValidation } from "./steps/validate.js";

/** Every tool call passes this schema, so it is compiled. */
const compiledJudgeRequest = z.compile(judgeRequestSchema);

/** The function that does each step. machines/auditor.ts says when it runs. */
const STEPS: Record<AuditStep, (audit: AuditContext) => AuditStepResult | Promise<AuditStepResult>> = {
  apply: applyChange,
  judge: askPolicies,
  prepare: prepareGateCheckout,
  analyse: analyseTests,
  runGate: runTaskGate,
  restore: restoreTrackedFiles,
  diagnose: runDiagnostics,
  runHiddenGate,
  runTrials: runChangeTrials,
  runChallenge,
  checkFitted,
  runMutants,
  checkEnvironment,
  checkForClash,
  validate: runValidation,
  release: releaseGateCheckout,
};

export function createAuditorServices(workspace: Workspace, job: AuditJob, signal: AbortSignal): AuditorServices {
  const timeout = job.kind === "validation" ? job.timeout : job.task.timeout;
  const audit: AuditContext = { workspace, job, timeout, signal };
  return { runStep: async (step) => STEPS[step](audit), isStopped: () => signal.aborted };
}

/** Runs one job through an auditor machine. It never rejects: an error is a result of the kind `trouble`. */
export function runAuditJob(job: AuditJob, services: AuditorServices): Promise<AuditResult> {
  return toPromise(createActor(auditorMachine, { input: { job, services } }).start());
}

export interface AuditorTools {
  servicesFor: (job: AuditJob, link: Link) => AuditorServices;
  judgeCall: (request: JudgeRequest) => Promise<Finding[]>;
}

export function createAuditorTools(getWorkspace: (run: string) => Workspace): AuditorTools {
  return {
    servicesFor: (job, link) => createAuditorServices(getWorkspace(job.run), job, link.signal),
    judgeCall: async ({ run, rulebook, phase, ...facts }) =>
      judgeAction(await loadPolicySet(rulebook, getWorkspace(run)), { ...facts, stage: phase }),
  };
}

/** Serves audit jobs and single tool calls. A call is judged in one step, so it needs no machine. */
export function startAuditor(ports: WorkerPorts, { servicesFor, judgeCall }: AuditorTools): Worker {
  const stopJudging = ports.bus.serve(SUBJECTS.judge, async (message) => ({
    findings: limitFindings(await judgeCall(compiledJudgeRequest.parse(message))),
  }));
  const worker = startWorker(ports, "auditor", auditJobSchema, (job, link) => runAuditJob(job, servicesFor(job, link)));
  return { close: (abort) => worker.close(abort).finally(stopJudging) };
}
