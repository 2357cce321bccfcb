import { createActor, toPromise } from "xstate";
import { type AuditorServices, type Checked, auditorMachine } from "../../machines/auditor.js";
import { hot } from "../../src/base/compiled.js";
import { present } from "../../src/base/errors.js";
import { some } from "../../src/base/text/clip.js";
import { type Finding, bounded, deny, warn } from "../../src/model/findings.js";
import { jobRef } from "../../src/model/refs.js";
import { withoutHiddenGate } from "../../src/model/task.js";
import { judgeAction, judgeProposal, judgeResult } from "../../src/policies/judge.js";
import {
  type AuditJob,
  type GateJob,
  type JudgeRequest,
  SUBJECTS,
  type ValidationJob,
  auditJobSchema,
  judgeRequestSchema,
} from "../../src/protocol/messages.js";
import { changesBetween, patchOf } from "../git/changes.js";
import { applyWork, readCommit, readFileAt } from "../git/objects.js";
import { pickWork } from "../git/pick.js";
import { unfitToLand } from "../git/secrets-in-change.js";
import { loadPolicySet } from "../policies/policy-set.js";
import { learnSecrets } from "../secrets/load.js";
import { type Link, type Worker, type WorkerPorts, startWorker } from "../worker/worker.js";
import type { Workspace } from "../worker/workspace.js";
import { examine } from "./examine.js";
import { runValidation } from "./gates.js";
import type { Candidate } from "./trial-runner.js";

export interface AuditorTools {
  servicesFor: (job: AuditJob, link: Link) => AuditorServices;
  judgeCall: (request: JudgeRequest) => Promise<Finding[]>;
}

/** Serves audit jobs, each by an auditor machine of its own, and single calls, which need none. */
export function startAuditor(ports: WorkerPorts, { servicesFor, judgeCall }: AuditorTools): Worker {
  const leave = ports.bus.serve(SUBJECTS.judge, async (message) => ({
    findings: bounded(await judgeCall(hot(judgeRequestSchema).parse(message))),
  }));
  const worker = startWorker(ports, "auditor", auditJobSchema, (job, link) =>
    toPromise(createActor(auditorMachine, { input: { job, services: servicesFor(job, link) } }).start()),
  );
  return { close: (abort) => worker.close(abort).finally(leave) };
}

export function createAuditorTools(siteOf: (run: string) => Workspace): AuditorTools {
  return {
    servicesFor: (job, link) => auditorServices(siteOf(job.run), job, link.signal),
    judgeCall: async ({ run, rulebook, phase, ...facts }) =>
      judgeAction(await loadPolicySet(rulebook, siteOf(run)), { ...facts, stage: phase }),
  };
}

const NOTHING: Checked = { findings: [] };

export function auditorServices(workspace: Workspace, job: AuditJob, signal: AbortSignal): AuditorServices {
  const givenUp = (): boolean => signal.aborted;
  if (job.kind === "gate") return { ...inspection(workspace, job, signal), givenUp };
  return {
    apply: () => Promise.reject(new Error(`A ${job.kind} job has no change to apply.`)),
    async judge() {
      if (job.kind !== "proposal") return NOTHING;
      const { task, proposal, settings } = job;
      return { findings: await judgeProposal(await loadPolicySet(settings.rulebook, workspace), { task, proposal }) };
    },
    gate: () => (job.kind === "validation" ? validate(workspace, job, signal) : Promise.resolve(NOTHING)),
    givenUp,
  };
}

function inspection(workspace: Workspace, job: GateJob, signal: AbortSignal): Omit<AuditorServices, "givenUp"> {
  const { git } = workspace.repository;
  const { task, head, ahead, work } = job;
  const applyTo = job.transplanted ? pickWork : applyWork;
  let applied: Candidate | undefined;

  return {
    async apply() {
      await workspace.fetch([head, ...ahead, ...(work === null ? [] : [work])]);
      let parent = await readCommit(git, head);
      for (const other of ahead) {
        // One that does not apply will be refused, so the next is stacked without it.
        const stacked = await applyTo(git, parent, other);
        if ("commit" in stacked) parent = stacked.commit;
      }
      const merged = work === null ? { commit: parent } : await applyTo(git, parent, work);
      if ("conflicts" in merged) {
        const message = `${job.transplanted ? "The new base or another task" : "Another task"} changed ${some(merged.conflicts)} in the meantime. Make the change again on the new files, keeping theirs.`;
        const details = {
          expected: "a change that applies to the run branch",
          actual: `conflicts in ${some(merged.conflicts, 40)}`,
        };
        return { parent_tree: parent.tree, paths: [], findings: [deny("conflict", message, details)] };
      }
      const candidate = merged.commit;
      if (candidate.id !== work && candidate.id !== head)
        await workspace.publish(jobRef(job.run, job.id), candidate.id);
      const changes = await changesBetween(git, parent.tree, candidate.tree);
      await learnSecrets(job.settings, workspace.repository.root);
      applied = { commit: candidate, parentTree: parent.tree, changes };
      const patch = await workspace.blobs.put(patchOf(changes));
      return {
        parent_tree: parent.tree,
        tree: candidate.tree,
        paths: changes.map(({ path }) => path),
        patch,
        findings: await unfitToLand(git, parent.tree, changes),
      };
    },

    async judge() {
      const { commit: candidate, changes } = present(applied, "the applied change");
      const { report, approved, touched, settings } = job;
      const read = async (path: string): Promise<string | undefined> =>
        (await readFileAt(git, candidate.tree, path))?.toString();
      return {
        findings: await judgeResult(await loadPolicySet(settings.rulebook, workspace), {
          task: withoutHiddenGate(task),
          report,
          approved,
          touched,
          changes,
          read,
        }),
      };
    },

    gate: () =>
      examine({ workspace, job, timeout: task.timeout, signal }, task, present(applied, "the applied change")),
  };
}

/** Nothing else runs during the final validation, so a failure is checked once more right here. */
async function validate(workspace: Workspace, job: ValidationJob, signal: AbortSignal): Promise<Checked> {
  if (job.commands.length === 0) return NOTHING;
  await workspace.fetch([job.head]);
  const head = await readCommit(workspace.repository.git, job.head);
  const once = (): Promise<Checked> => runValidation({ workspace, job, timeout: job.timeout, signal }, head, job);
  const first = await once();
  const second = first.rerun ? await once() : first;
  if (second === first || second.findings.length > 0) return second;
  const flaky = warn("flaky", "The final validation failed, then passed on the same tree.", {
    actual: first.findings[0]?.actual,
  });
  return { ...second, findings: [flaky] };
}
