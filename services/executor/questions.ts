// Answers an agent's question from the plan, with the model of the task's `read` tier.
import { CannotGoOn } from "../../src/base/errors.js";
import { LIMITS } from "../../src/base/limits.js";
import { clip } from "../../src/base/text/clip.js";
import type { PhaseJob } from "../../src/protocol/messages.js";
import { buildLaunchOptions } from "../checkouts/setup.js";
import { readGuidance } from "../harnesses/guidance.js";
import { runAgent } from "../harnesses/phase.js";
import type { Link } from "../worker/worker.js";
import type { Workspace } from "../worker/workspace.js";

const NO_TOOLS = { allow: false, text: "Answer from the plan alone.", stop: false };

/** Returns undefined if the task has no such model or it gave no answer. Aborting `until` cancels the question. */
export async function answerFromPlan(
  workspace: Workspace,
  job: PhaseJob,
  link: Link,
  { question, until }: { question: string; until: AbortSignal },
): Promise<string | undefined> {
  if (job.task.model?.read === undefined) return undefined;
  // The model gets its own checkout, so that nothing it does can be mistaken for the executor's work.
  const lease = await workspace.checkouts.lease("executor");
  try {
    await lease.checkout.reset(job.base);
    const place = { ...buildLaunchOptions(lease.checkout, job, job.task.timeout, until), timeoutMs: LIMITS.answerMs };
    const { outcome } = await runAgent(job, place, {
      guidance: { settings: (await readGuidance(lease.checkout, job)).settings },
      checkout: lease.checkout,
      extras: { resumed: false, question: clip(question, LIMITS.excerptChars) },
      call: (call) => (call.kind === "usage" ? link.call({ ...call, answering: true }) : Promise.resolve(NO_TOOLS)),
    });
    if (outcome.kind === "trouble") throw new CannotGoOn(outcome.message);
    return outcome.kind === "answer" ? outcome.text.trim() || undefined : undefined;
  } finally {
    lease.release();
  }
}
