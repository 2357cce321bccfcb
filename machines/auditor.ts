// An auditor machine does one job: it judges a proposal, inspects a change, or validates the head.
// The chart owns the order of the steps. Each step is one file in services/auditor/steps.
import { assign, fromPromise, setup } from "xstate";
import { describeError, requireDefined } from "../src/base/errors.js";
import type { Inspection } from "../src/events/schema.js";
import {
  type Evidence,
  type Finding,
  PORT_CURES,
  denies,
  limitNotes,
  selectObjections,
  warn,
} from "../src/model/findings.js";
import { waive } from "../src/policies/waivers.js";
import type { AuditJob, AuditResult } from "../src/protocol/messages.js";

export type AuditStep =
  | "apply"
  | "judge"
  | "prepare"
  | "analyse"
  | "runGate"
  | "restore"
  | "diagnose"
  | "runHiddenGate"
  | "runTrials"
  | "runChallenge"
  | "checkFitted"
  | "runMutants"
  | "checkEnvironment"
  | "checkForClash"
  | "validate"
  | "release";

/** What one step found. */
export interface AuditStepResult {
  findings?: Finding[];
  evidence?: Evidence[];
  /** Whole sentences on what could not be tried, or how much was. They become the verdict's `notes`. */
  notes?: string[];
  /** A command of the step failed. */
  failed?: boolean;
  /** A command failed without running out of time, so it may pass when it is run again. */
  rerun?: boolean;
  /** The change as it was applied. Only `apply` gives this. */
  applied?: Pick<Inspection, "parent_tree" | "tree" | "paths" | "patch">;
  /** What the step adds to the inspection for people to read. */
  details?: Pick<Inspection, "test_edits" | "challenge_patch">;
}

/** The machine's access to the outside world, bound to one job. */
export interface AuditorServices {
  runStep(step: AuditStep): Promise<AuditStepResult>;
  /** Whether the job was stopped, which makes a step end early. */
  isStopped(): boolean;
}

/**
 * A result lists its findings in this order, whenever their steps ran: those on the change itself, then the commands
 * that failed, then those on the tests.
 */
type FindingGroup = "change" | "commands" | "tests";

interface Context {
  job: AuditJob;
  services: AuditorServices;
  applied?: AuditStepResult["applied"];
  details?: AuditStepResult["details"];
  findings: Record<FindingGroup, Finding[]>;
  evidence: Evidence[];
  notes: string[];
  rerun: boolean;
  /** The gate or the hidden gate failed. */
  gateFailed?: boolean;
  /** The findings of a validation's first run, once it is being repeated. */
  firstFailure?: Finding[];
  /** Why a step could not be done. That is never a verdict (I5). */
  error?: string;
}

const NOTHING_FOUND = { findings: { change: [], commands: [], tests: [] }, evidence: [], notes: [], rerun: false };

function applyWaivers(job: AuditJob, findings: Finding[] = []): Finding[] {
  return waive(findings, job.kind === "gate" ? job.waived : []);
}

function buildResult(context: Context): AuditResult {
  const { job, services, error, evidence, firstFailure } = context;
  if (services.isStopped()) return { kind: "stopped" };
  if (error !== undefined) return { kind: "trouble", message: error };
  const { change, commands, tests } = context.findings;
  const findings = applyWaivers(job, [...change, ...commands, ...tests]);
  if (job.kind === "proposal") return { kind: "proposal", findings };
  if (job.kind === "gate") {
    // A failure that the config turns into a warning is not worth a second run.
    const rerun = context.rerun && denies(commands);
    const applied = requireDefined(context.applied, "the applied change");
    const { notes, details } = context;
    return { kind: "gate", inspection: { ...applied, findings, evidence, rerun, ...limitNotes(notes), ...details } };
  }
  if (firstFailure && selectObjections(findings).length === 0) {
    const message = `The final validation failed, then passed on the same tree. ${PORT_CURES}`;
    findings.push(warn("flaky", message, { actual: selectObjections(firstFailure)[0]?.actual }));
  }
  return { kind: "validation", findings, evidence };
}

/** The part of an `invoke` that every step shares. After an error, the checkout is released. */
function invokeStep(step: AuditStep) {
  return {
    src: "runStep",
    input: ({ context }: { context: Context }) => ({ services: context.services, step }),
    onError: { target: "releasing", actions: "recordError" },
  } as const;
}

/** The action that adds a step's findings to a group, and its evidence to the rest. */
function recordIn(group: FindingGroup) {
  return { type: "record", params: group } as const;
}

const readResult = (event: object): AuditStepResult => (event as { output: AuditStepResult }).output;

export const auditorMachine = setup({
  types: { context: {} as Context, input: {} as Pick<Context, "job" | "services">, output: {} as AuditResult },
  actors: {
    runStep: fromPromise<AuditStepResult, { services: AuditorServices; step: AuditStep }>(({ input }) =>
      input.services.runStep(input.step),
    ),
  },
  actions: {
    record: assign(({ context, event }, group: FindingGroup) => {
      const { findings = [], evidence = [], notes = [], rerun = false, applied = context.applied } = readResult(event);
      return {
        findings: { ...context.findings, [group]: [...context.findings[group], ...findings] },
        evidence: [...context.evidence, ...evidence],
        notes: [...context.notes, ...notes],
        rerun: context.rerun || rerun,
        applied,
        details: { ...context.details, ...readResult(event).details },
      };
    }),
    recordGate: assign(({ event }) => ({ gateFailed: readResult(event).failed })),
    recordError: assign(({ event }) => ({ error: describeError(event.error) })),
    startAgain: assign(({ context }) => ({ ...NOTHING_FOUND, firstFailure: context.findings.commands })),
  },
  guards: {
    isProposal: ({ context }) => context.job.kind === "proposal",
    isValidation: ({ context }) => context.job.kind === "validation",
    hasNoCommands: ({ context: { job } }) => job.kind === "validation" && job.commands.length === 0,
    // The code of a refused change is never run. An objection that a person has waived does not refuse it.
    isRefused: ({ context, event }) => denies(applyWaivers(context.job, readResult(event).findings)),
    setupFailed: ({ event }) => readResult(event).failed === true,
    gateFailed: ({ context }) => context.gateFailed === true,
    hasNoDiagnostics: ({ context: { job } }) =>
      job.kind !== "gate" || job.task.diagnostics === undefined || job.settings.rulebook.rules.diagnostics === "off",
    hasNoHiddenGate: ({ context: { job } }) => job.kind !== "gate" || job.task.hidden_gate === undefined,
    hasNoChallenge: ({ context: { job } }) => job.kind !== "gate" || job.challenge === undefined,
    fittedIsOff: ({ context: { job } }) => job.settings.rulebook.rules.fitted === "off",
    untestedIsOff: ({ context: { job } }) => job.settings.rulebook.rules.untested === "off",
    isRefusedAlready: ({ context: { job, findings } }) => denies(applyWaivers(job, Object.values(findings).flat())),
    isOutsideRun: ({ context: { job } }) => job.kind !== "gate" || job.base === undefined,
    cannotHaveClashed: ({ context: { job } }) => job.kind !== "gate" || job.mayHaveClashed !== true,
    // A change's failed gate is repeated by the orchestrator instead, which first stops the other gates.
    validationFailedOnce: ({ context: { job, rerun, firstFailure, error } }) =>
      job.kind === "validation" && rerun && firstFailure === undefined && error === undefined,
  },
}).createMachine({
  id: "auditor",
  context: ({ input }) => ({ ...input, ...NOTHING_FOUND }),
  initial: "starting",
  // A state whose `always` guard holds is left at once, and its step does not run.
  states: {
    starting: {
      always: [
        { guard: "isProposal", target: "judging" },
        { guard: "hasNoCommands", target: "done" },
        { guard: "isValidation", target: "preparing" },
        { target: "applying" },
      ],
    },
    applying: {
      invoke: {
        ...invokeStep("apply"),
        onDone: [
          { guard: "isRefused", target: "done", actions: recordIn("change") },
          { target: "judging", actions: recordIn("change") },
        ],
      },
    },
    judging: {
      invoke: {
        ...invokeStep("judge"),
        onDone: [
          { guard: "isRefused", target: "done", actions: recordIn("change") },
          { guard: "isProposal", target: "done", actions: recordIn("change") },
          { target: "preparing", actions: recordIn("change") },
        ],
      },
    },
    preparing: {
      invoke: {
        ...invokeStep("prepare"),
        onDone: [
          { guard: "setupFailed", target: "checkingForClash", actions: recordIn("commands") },
          { guard: "isValidation", target: "validating" },
          { target: "analysing" },
        ],
      },
    },
    // The tests are read before the gate, which runs the change's code and so could alter them.
    analysing: { invoke: { ...invokeStep("analyse"), onDone: { target: "gating", actions: recordIn("tests") } } },
    gating: {
      invoke: {
        ...invokeStep("runGate"),
        onDone: { target: "restoring", actions: [recordIn("commands"), "recordGate"] },
      },
    },
    restoring: { invoke: { ...invokeStep("restore"), onDone: { target: "diagnosing", actions: recordIn("tests") } } },
    diagnosing: {
      always: { guard: "hasNoDiagnostics", target: "hiddenGating" },
      invoke: { ...invokeStep("diagnose"), onDone: { target: "hiddenGating", actions: recordIn("commands") } },
    },
    hiddenGating: {
      always: [
        { guard: "gateFailed", target: "checkingEnvironment" },
        { guard: "hasNoHiddenGate", target: "runningTrials" },
      ],
      invoke: {
        ...invokeStep("runHiddenGate"),
        onDone: { target: "runningTrials", actions: [recordIn("commands"), "recordGate"] },
      },
    },
    runningTrials: {
      always: { guard: "gateFailed", target: "checkingEnvironment" },
      invoke: { ...invokeStep("runTrials"), onDone: { target: "checkingFitted", actions: recordIn("tests") } },
    },
    checkingFitted: {
      always: { guard: "fittedIsOff", target: "challenging" },
      invoke: { ...invokeStep("checkFitted"), onDone: { target: "challenging", actions: recordIn("tests") } },
    },
    challenging: {
      always: { guard: "hasNoChallenge", target: "runningMutants" },
      invoke: { ...invokeStep("runChallenge"), onDone: { target: "runningMutants", actions: recordIn("tests") } },
    },
    runningMutants: {
      always: [
        { guard: "untestedIsOff", target: "releasing" },
        { guard: "isRefusedAlready", target: "releasing" },
      ],
      invoke: { ...invokeStep("runMutants"), onDone: { target: "releasing", actions: recordIn("tests") } },
    },
    checkingEnvironment: {
      always: { guard: "isOutsideRun", target: "checkingForClash" },
      invoke: { ...invokeStep("checkEnvironment"), onDone: "checkingForClash" },
    },
    checkingForClash: {
      always: { guard: "cannotHaveClashed", target: "releasing" },
      invoke: { ...invokeStep("checkForClash"), onDone: { target: "releasing", actions: recordIn("commands") } },
    },
    validating: {
      invoke: { ...invokeStep("validate"), onDone: { target: "releasing", actions: recordIn("commands") } },
    },
    releasing: {
      invoke: {
        ...invokeStep("release"),
        onDone: [{ guard: "validationFailedOnce", target: "preparing", actions: "startAgain" }, { target: "done" }],
        onError: { target: "done", actions: "recordError" },
      },
    },
    done: { type: "final" },
  },
  output: ({ context }) => buildResult(context),
});
