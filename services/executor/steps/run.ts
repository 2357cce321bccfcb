// The steps that do the task's work. Each ends when the phase is over and none of its processes is left.
import type { ExecutorStepResult } from "../../../machines/executor.js";
import { requireDefined } from "../../../src/base/errors.js";
import { LIMITS } from "../../../src/base/limits.js";
import { clip } from "../../../src/base/text/clip.js";
import type { BriefExtras } from "../../../src/briefs/brief.js";
import { findAgent } from "../../../src/model/settings.js";
import { TranscriptRecorder } from "../../../src/transcripts/recorder.js";
import { placeArtifacts } from "../../checkouts/artifacts.js";
import { formatPatch, readChanges } from "../../git/changes.js";
import { type PhaseOutput, runAgent, runCommand } from "../../harnesses/phase.js";
import type { LaunchOptions } from "../../process/launch.js";
import { mask } from "../../secrets/known.js";
import { type PhaseContext, getLaunchOptions, getLease } from "../context.js";
import { answerFromPlan } from "../questions.js";

export function runTaskAgent(phase: PhaseContext): Promise<ExecutorStepResult> {
  const { workspace, job, link, resumed } = phase;
  return runInCheckout(phase, async (options, recorder) =>
    runAgent(job, options, {
      guidance: requireDefined(phase.guidance, "the agent's guidance"),
      checkout: getLease(phase).checkout,
      extras: {
        resumed,
        previous: await readPreviousAttempt(phase),
        ...(await readReviewedChange(phase)),
      },
      async call(call, until) {
        const answer = await link.call(call, until);
        recorder.addCall(call, answer);
        return answer;
      },
      answer: (question, until) => answerFromPlan(workspace, job, link, { question, until }),
    }),
  );
}

export function runTaskCommand(phase: PhaseContext): Promise<ExecutorStepResult> {
  const { job } = phase;
  return runInCheckout(phase, (options) => runCommand(job, requireDefined(job.task.run, "the command"), options));
}

/** Gives the checkout the artifacts that the job needs, and calls `run`. It streams the transcript, and stores the raw output. */
async function runInCheckout(
  phase: PhaseContext,
  run: (options: LaunchOptions, recorder: TranscriptRecorder) => Promise<PhaseOutput>,
): Promise<ExecutorStepResult> {
  const { job, link } = phase;
  const { blobs } = phase.workspace;
  await placeArtifacts(getLease(phase).checkout.git, job.artifacts, blobs);
  const harness = job.task.run === undefined ? findAgent(job.settings, job.task.agent ?? "")?.harness : undefined;
  const recorder = new TranscriptRecorder(harness, { emit: (entry) => link.record(entry), mask, now: Date.now });
  const onOutput: LaunchOptions["onOutput"] = (stream, chunk) => recorder.addOutput(stream, chunk);
  const { output, ...ending } = await run({ ...getLaunchOptions(phase), onOutput }, recorder).catch(
    (error: unknown) => {
      recorder.end();
      throw error;
    },
  );
  // A command's report is ours, and not its own.
  recorder.end(harness === undefined && ending.outcome.kind === "report" ? undefined : ending.outcome);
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
