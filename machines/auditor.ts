// One auditor machine does one job: it judges a proposal, inspects a change, or validates the head.
import { assign, fromPromise, setup } from "xstate";
import { messageOf, present } from "../src/base/errors.js";
import type { Inspection } from "../src/events/schema.js";
import { type Evidence, type Finding, denies } from "../src/model/findings.js";
import { waive } from "../src/policies/waivers.js";
import type { AuditJob, AuditResult } from "../src/protocol/messages.js";

/** What one step of an audit found. `rerun` marks a failed command, which may be flaky. */
export interface Checked {
  findings: Finding[];
  evidence?: Evidence[];
  rerun?: boolean;
}

export type Applied = Pick<Inspection, "parent_tree" | "tree" | "paths" | "patch">;

/** The machine's hands, bound to its job. */
export interface AuditorServices {
  /** Applies the change to the head and those ahead of it. A conflict is a finding. */
  apply(): Promise<Applied & Checked>;
  /** Asks the policies about the proposal, or about the change that was applied. */
  judge(): Promise<Checked>;
  /** Runs the job's commands on the tree, in a checkout that no agent has touched. */
  gate(): Promise<Checked>;
  /** Whether the job was given up, which makes the other services end early. */
  givenUp(): boolean;
}

interface Context extends Required<Checked> {
  job: AuditJob;
  services: AuditorServices;
  applied?: Applied;
  /** Set when a step could not be done. That is never a verdict (I5). */
  error?: string;
}

function resultOf({ job, services, applied, error, findings, evidence, rerun }: Context): AuditResult {
  if (services.givenUp()) return { kind: "stopped" };
  if (error !== undefined) return { kind: "trouble", message: error };
  if (job.kind === "proposal") return { kind: "proposal", findings };
  if (job.kind === "validation") return { kind: "validation", findings, evidence };
  return { kind: "gate", inspection: { ...present(applied, "the applied change"), findings, evidence, rerun } };
}

/** What a step found, less what a person has waived: the gate must run in spite of that. */
function findingsOf({ job }: Context, output: unknown): Finding[] {
  return waive((output as Checked).findings, job.kind === "gate" ? job.waived : []);
}

const service = <T>(use: (services: AuditorServices) => Promise<T>) =>
  fromPromise<T, AuditorServices>(({ input }) => use(input));

const step = {
  input: ({ context }: { context: Context }): AuditorServices => context.services,
  onError: { target: "done", actions: "recordError" },
} as const;

export const auditorMachine = setup({
  types: { context: {} as Context, input: {} as Pick<Context, "job" | "services">, output: {} as AuditResult },
  actors: {
    apply: service((services) => services.apply()),
    judge: service((services) => services.judge()),
    gate: service((services) => services.gate()),
  },
  actions: {
    record: assign(({ context, event }) => {
      const { evidence = [], rerun = false } = event.output as Checked;
      return {
        findings: [...context.findings, ...findingsOf(context, event.output)],
        evidence: [...context.evidence, ...evidence],
        rerun: context.rerun || rerun,
      };
    }),
    recordApplied: assign(({ event }) => {
      const { parent_tree, tree, paths, patch } = event.output as Applied;
      return { applied: { parent_tree, tree, paths, patch } };
    }),
    recordError: assign(({ event }) => ({ error: messageOf(event.error) })),
  },
  guards: {
    proposal: ({ context }) => context.job.kind === "proposal",
    validation: ({ context }) => context.job.kind === "validation",
    // Code that is refused already is not run.
    refused: ({ context, event }) => denies(findingsOf(context, event.output)),
  },
}).createMachine({
  id: "auditor",
  context: ({ input }) => ({ ...input, findings: [], evidence: [], rerun: false }),
  initial: "starting",
  states: {
    starting: {
      always: [
        { guard: "proposal", target: "judging" },
        { guard: "validation", target: "gating" },
        { target: "applying" },
      ],
    },
    applying: {
      invoke: {
        src: "apply",
        ...step,
        onDone: [
          { guard: "refused", target: "done", actions: ["record", "recordApplied"] },
          { target: "judging", actions: ["record", "recordApplied"] },
        ],
      },
    },
    judging: {
      invoke: {
        src: "judge",
        ...step,
        onDone: [
          { guard: "refused", target: "done", actions: "record" },
          { guard: "proposal", target: "done", actions: "record" },
          { target: "gating", actions: "record" },
        ],
      },
    },
    gating: { invoke: { src: "gate", ...step, onDone: { target: "done", actions: "record" } } },
    done: { type: "final" },
  },
  output: ({ context }) => resultOf(context),
});
