import { createActor, toPromise } from "xstate";
import { type ExecutorServices, executorMachine } from "../../machines/executor.js";
import { CannotGoOn, present } from "../../src/base/errors.js";
import { LIMITS } from "../../src/base/limits.js";
import { declaresDependencies } from "../../src/base/paths/manifests.js";
import { clip, shortHash } from "../../src/base/text/clip.js";
import type { BriefExtras } from "../../src/briefs/brief.js";
import { type PhaseJob, phaseJobSchema } from "../../src/protocol/messages.js";
import { collectArtifacts, placeArtifacts } from "../checkouts/artifacts.js";
import type { Lease } from "../checkouts/pool.js";
import { prepareCheckout } from "../checkouts/prepare.js";
import { placeIn, runSetup } from "../checkouts/setup.js";
import { changedPaths, changesBetween, patchOf } from "../git/changes.js";
import { overlay, readCommit } from "../git/objects.js";
import { readInstructions } from "../harnesses/instructions.js";
import { runPhase } from "../harnesses/phase.js";
import { type LaunchOptions, howItEnded } from "../process/launch.js";
import { beforeWork, latestWork, saveWork } from "../worker/work.js";
import { type Link, type Worker, type WorkerPorts, startWorker } from "../worker/worker.js";
import type { Workspace } from "../worker/workspace.js";
import { answerFromPlan } from "./questions.js";

/** Serves phases of attempts, each by an executor machine of its own. */
export function startExecutor(
  ports: WorkerPorts,
  servicesFor: (job: PhaseJob, link: Link) => ExecutorServices,
): Worker {
  return startWorker(ports, "executor", phaseJobSchema, (job, link) =>
    toPromise(createActor(executorMachine, { input: { job, services: servicesFor(job, link) } }).start()),
  );
}

export function executorServices(workspace: Workspace, job: PhaseJob, link: Link): ExecutorServices {
  const { git } = workspace.repository;
  let lease: Lease | undefined;
  let resumed = false;
  let instructions: BriefExtras["instructions"];
  const held = (): Lease => present(lease, "the checkout");
  const place = (): LaunchOptions => placeIn(held().checkout, job, job.task.timeout, link.signal);

  async function previousWork(): Promise<BriefExtras["previous"]> {
    if (!job.previous || job.task.run !== undefined) return undefined;
    const { base, commit } = job.previous;
    await workspace.fetch([commit]);
    return { commit, patch: clip(patchOf(await changesBetween(git, base, commit)), LIMITS.briefPatchChars) };
  }

  async function reviewedChange(): Promise<Pick<BriefExtras, "diff" | "paths">> {
    if (job.subject !== "result") return {};
    const changes = job.work === null ? [] : await changesBetween(git, job.base, job.work);
    return { diff: clip(patchOf(changes), LIMITS.reviewPatchChars), paths: changes.map(({ path }) => path) };
  }

  return {
    async prepare() {
      const { run, base, task } = job;
      await workspace.fetch([base]);
      // An agent can go on from half its work. A command starts over, since it may not be safe to apply twice.
      const work = task.run === undefined ? await latestWork(workspace, run, job) : null;
      lease = await workspace.checkouts.lease("executor");
      const { checkout } = lease;
      const [{ tree: baseTree }, setup] = await Promise.all([
        readCommit(git, base),
        prepareCheckout(checkout, job, base, place()),
      ]);
      if (setup && setup.exit !== 0) {
        const output = clip(setup.output, LIMITS.excerptChars);
        throw new CannotGoOn(
          `setup ${howItEnded(setup)} on ${shortHash(base)}, before task ${task.id} could start:\n${output}`,
        );
      }
      // Read from the base, so that an executor cannot write to its reviewer.
      if (task.run === undefined) instructions = readInstructions(checkout.tree, task);
      if (job.phase === "review" && work !== null) await checkout.load(work);
      if (job.phase === "propose" || job.phase === "review") return;
      const note = await beforeWork(checkout, job, baseTree);
      if (work !== null) {
        resumed = true;
        await checkout.load(await overlay(git, note.baseline, baseTree, work));
        // If it fails now, the half-done work broke it, and the agent is the one to mend that.
        if (setup && (await changedPaths(git, base, work)).some(declaresDependencies)) await runSetup(job, place());
      }
      lease.unsaved = note;
    },

    async perform() {
      const files = held().checkout.git;
      await placeArtifacts(files, job.artifacts, workspace.blobs);
      const { output, ...ended } = await runPhase(job, place(), {
        extras: { resumed, instructions, previous: await previousWork(), ...(await reviewedChange()) },
        call: (call, until) => link.call(call, until),
        answer: (question, until) => answerFromPlan(workspace, job, link, { question, until }),
      });
      const working = job.phase === "execute" || job.phase === "evidence";
      const artifacts = working ? await collectArtifacts(files, job.task.artifacts, workspace.blobs) : undefined;
      return { ...ended, artifacts, transcript: output === "" ? undefined : await workspace.blobs.put(output) };
    },

    capture: () => saveWork(workspace, held()),
    release: () => Promise.resolve(lease?.release()),
    givenUp: () => link.signal.aborted,
  };
}
