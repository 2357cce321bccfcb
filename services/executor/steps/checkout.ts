// The steps that take a checkout, set it up and give it back.
import { CannotGoOn } from "../../../src/base/errors.js";
import { LIMITS } from "../../../src/base/limits.js";
import { clip, shortenHash } from "../../../src/base/text/clip.js";
import { prepareCheckout } from "../../checkouts/prepare.js";
import { readCommit } from "../../git/objects.js";
import { findCheckoutWishes, locateConversations } from "../../harnesses/conversation.js";
import { readGuidance } from "../../harnesses/guidance.js";
import { describeExit } from "../../process/launch.js";
import { isSandboxed } from "../../sandbox/availability.js";
import { findLatestWork } from "../../worker/saved-work.js";
import { type PhaseContext, getLaunchOptions, getLease } from "../context.js";

/** Takes a free checkout. Earlier work is looked for first, because saving it may free the checkout that holds it. */
export async function leaseCheckout(phase: PhaseContext): Promise<void> {
  const { workspace, job } = phase;
  await workspace.fetch([job.base]);
  // An agent can continue half-done work. A command starts over, since it may not be safe to apply twice.
  if (job.task.run === undefined) phase.earlierWork = await findLatestWork(workspace, job.run, job);
  const { checkouts } = workspace;
  const wishes = isSandboxed(job.settings) ? undefined : findCheckoutWishes(locateConversations(checkouts.folder), job);
  phase.lease = await checkouts.lease("executor", wishes);
}

/** Puts the attempt's base into the checkout, and runs `setup` on it. */
export async function setUpCheckout(phase: PhaseContext): Promise<void> {
  const { workspace, job } = phase;
  const { base, task } = job;
  const { checkout } = getLease(phase);
  const [{ tree }, setup] = await Promise.all([
    readCommit(workspace.repository.git, base),
    prepareCheckout(checkout, job, base, getLaunchOptions(phase)),
  ]);
  if (setup && setup.exit !== 0) {
    const output = clip(setup.output, LIMITS.excerptChars);
    throw new CannotGoOn(
      `setup ${describeExit(setup)} on ${shortenHash(base)}, before task ${task.id} could start:\n${output}`,
    );
  }
  phase.baseTree = tree;
  if (task.run === undefined) phase.guidance = await readGuidance(checkout, job);
}

/** Gives the checkout back. The pool does not lend it again while it holds unsaved work (I8). */
export function releaseLease({ lease }: PhaseContext): void {
  lease?.release();
}
