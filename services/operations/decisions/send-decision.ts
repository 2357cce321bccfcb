// Delivers a person's decision to a run, whether the cluster, another process or nobody has that run.
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { decide } from "../../../machines/orchestrator/decide.js";
import { evolve } from "../../../machines/orchestrator/evolve.js";
import { BadInput, CannotGoOn } from "../../../src/base/errors.js";
import { LIMITS } from "../../../src/base/limits.js";
import { seal } from "../../../src/events/chain.js";
import type { Event } from "../../../src/events/schema.js";
import type { DecisionReply, PersonDecision } from "../../../src/protocol/decision.js";
import { OWN_IDENTITY, type Repository, readAuthor } from "../../git/repository.js";
import type { RunFiles } from "../../log/store.js";
import { findGitDir, isInCluster } from "../../nats/cluster-files.js";
import { parseDecision } from "../../runs/answer-decision.js";
import { askOwner } from "../../runs/decision-socket.js";
import { DerivedFiles } from "../../runs/derived-files.js";
import { Notifier } from "../../runs/notify.js";
import { maskDeep } from "../../secrets/known.js";
import { findLockOwner } from "../../system/lock.js";

export interface Delivered {
  events: Event[];
  /** This is true if the run's owner took the decision and acts on it. Otherwise `resume` does. */
  live: boolean;
}

/** Returns the name of the person who decides, as git knows it. */
export async function identifyPerson({ git }: Repository): Promise<string> {
  const author = await readAuthor(git);
  if (author !== OWN_IDENTITY) return `${author.name} <${author.email}>`;
  return process.env.USER || process.env.LOGNAME || `user ${process.getuid?.()} on ${os.hostname()}`;
}

/** Resolves once the decision's events are durable. Rejects with BadInput, having changed nothing, if it does not fit. */
export async function sendDecision(files: RunFiles, asked: PersonDecision): Promise<Delivered> {
  if (process.env.COUNTERSIGN_SLOT !== undefined) {
    throw new BadInput("Only a person decides, and this process was started by a run. Use a shell of your own.");
  }
  const decision = parseDecision(asked);
  const deadline = Date.now() + LIMITS.decisionMs;
  do {
    const clustered = isInCluster(files);
    const live = clustered || findLockOwner(files.folder) !== undefined;
    const reply = clustered
      ? await (await import("../../nats/leader-client.js")).askLeader(files, decision)
      : await (live ? askOwner(files.folder, decision) : append(files, decision));
    if (reply && "events" in reply) return { events: reply.events, live };
    if (reply && "refused" in reply) throw new BadInput(reply.refused);
    await sleep(50);
  } while (Date.now() < deadline);
  throw new CannotGoOn(`The process that has the run ${files.id} takes no decisions. Stop it, then try again.`);
}

/** Appends the decision to a run that has no owner. Resolves to undefined if another process took the run first. */
async function append(files: RunFiles, asked: PersonDecision): Promise<DecisionReply | undefined> {
  const { holdRun } = await import("../../runs/hold.js");
  const notifier = new Notifier(() => {});
  let held;
  try {
    held = holdRun(files);
  } catch (error) {
    if (findLockOwner(files.folder)) return undefined;
    throw error;
  }
  try {
    const { state, log } = held;
    const { learnSecrets } = await import("../../secrets/load.js");
    await learnSecrets(state.settings, path.dirname(findGitDir(files)));
    const decision = maskDeep(asked);
    const now = Date.now();
    const batch = seal(state.run, state, decide(state, { type: "decision", decision, unattended: true }, now), now);
    const events = batch.map(({ event }) => event);
    const after = events.reduce(evolve, state);
    await log.append(batch);
    new DerivedFiles(files, after, () => {}).flush();
    notifier.add(events, after);
    return { events };
  } finally {
    held.release();
    await notifier.waitUntilSent();
  }
}
