// The steps that do the task's work. Each ends when the phase is over and none of its processes is left.
import type { ExecutorStepResult } from "../../../machines/executor.js";
import { requireDefined } from "../../../src/base/errors.js";
import { LIMITS } from "../../../src/base/limits.js";
import { clip } from "../../../src/base/text/clip.js";
import type { BriefExtras } from "../../../src/briefs/brief.js";
import { placeArtifacts } from "../../checkouts/artifacts.js";
import { formatPatch, readChanges } from "../../git/changes.js";
import { type PhaseOutput, runAgent, runCommand } from "../../harnesses/phase.js";
import { type PhaseContext, getLaunchOptions, getLease } from "../context.js";
import { answerFromPlan } from "../questions.js";

export function runTaskAgent(phase: PhaseContext): Promise<ExecutorStepResult> {
  const { workspace, job, link, resumed, instructions } = phase;
  return runInCheckout(phase, async () =>
    runAgent(job, getLaunchOptions(phase), {
      extras: {
        resumed,
        instructions,
        previous: await readPreviousAttempt(phase),
        ...(await readReviewedChange(phase)),
      },
      call: (call, until) => link.call(call, until),
      answer: (question, until) => answerFromPlan(workspace, job, link, { question, until }),
    }),
  );
}

export function runTaskCommand(phase: PhaseContext): Promise<ExecutorStepResult> {
  const { job } = phase;
  return runInCheckout(phase, () =>
    runCommand(job, requireDefined(job.task.run, "the command"), getLaunchOptions(phase)),
  );
}

/** Gives the checkout the artifacts that the job needs, calls `run`, and stores its output as the transcript. */
async function runInCheckout(phase: PhaseContext, run: () => Promise<PhaseOutput>): Promise<ExecutorStepResult> {
  const { blobs } = phase.workspace;
  await placeArtifacts(getLease(phase).checkout.git, phase.job.artifacts, blobs);
  const { output, ...ending } = await run();
  return { ...ending, transcript: output === "" ? undefined : await blobs.put(output) };
}

async function readPreviousAttempt({ workspace, job }: PhaseContext): Promise<BriefExtras["previous"]> {
  if (!job.previous) return undefined;
  const { base, commit } = job.previous;
  await workspace.fetch([commit]);
  const changes = await readChanges(workspace.repository.git, base, commit);
  return { commit, patch: clip(formatPatch(changes), LIMITS.briefPatchChars) };
}

async function readReviewedChange({ workspace, job }: PhaseContext): Promise<Pick<BriefExtras, "diff" | "paths">> {
  if (job.subject !== "result") return {};
  const changes = job.work === null ? [] : await readChanges(workspace.repository.git, job.base, job.work);
  return { diff: clip(formatPatch(changes), LIMITS.reviewPatchChars), paths: changes.map(({ path }) => path) };
}
