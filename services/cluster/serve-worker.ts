// Runs an executor or an auditor as a member of a cluster.
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CannotGoOn } from "../../src/base/errors.js";
import { findAgent } from "../../src/model/settings.js";
import { type Job, type Role, SUBJECTS, phaseJobSchema } from "../../src/protocol/messages.js";
import { createAuditorTools, startAuditor } from "../auditor/auditor.js";
import type { Bus } from "../bus/bus.js";
import { createExecutorServices, startExecutor } from "../executor/executor.js";
import { makeReady } from "../inputs/readiness.js";
import type { Access } from "../nats/access.js";
import type { Connection } from "../nats/connection.js";
import { CLUSTER_SUBJECTS, type HeldJob, type Presence, needsSlot, presenceReplySchema } from "../nats/protocol.js";
import { TIMING, realClock, repeatEvery } from "../system/clock.js";
import { findProgram } from "../system/environment.js";
import { VERSION } from "../system/version.js";
import { recoverWork } from "../worker/saved-work.js";
import type { WorkerPorts } from "../worker/worker.js";
import type { Workspace } from "../worker/workspace.js";
import { SpareHeartbeats } from "./spare-heartbeats.js";

const WORKSPACES_KEPT = 64;

export interface WorkerService {
  role: Role;
  access: Access;
  connection: Connection;
  slots: number;
  openWorkspace: (run: string) => Workspace;
  /** When this aborts, the worker takes no more jobs, and ends once its present jobs are over. */
  drain: AbortSignal;
  /** When this aborts, the worker also stops its present jobs and saves their work. */
  abort: AbortSignal;
  say: (line: string) => void;
}

export async function serveWorker(service: WorkerService): Promise<void> {
  const { role, connection, slots, drain, abort, say } = service;
  const { name } = connection;
  const getWorkspace = cacheWorkspaces(service.openWorkspace);
  const recovered = new WeakSet<Workspace>();
  const jobs = new Map<Job, HeldJob>();
  async function announce(): Promise<void> {
    const where = { name, release: VERSION, host: os.hostname(), pid: process.pid };
    const presence: Presence = { ...where, slots, draining: drain.aborted, jobs: [...jobs.values()] };
    const reply = await connection.bus
      .request(CLUSTER_SUBJECTS.presence(role), presence, TIMING.requestMs)
      .catch(() => {});
    const { release = VERSION } = presenceReplySchema.safeParse(reply).data ?? {};
    if (release !== VERSION)
      connection.break(
        new CannotGoOn(`The cluster runs countersign ${release}, and this is ${VERSION}. Install the same one here.`),
      );
  }
  const spare = new SpareHeartbeats({ access: service.access, role });
  const ports: WorkerPorts = {
    bus: createWorkerBus(connection, role),
    clock: realClock,
    name,
    takes: (job) => !needsSlot(job) || [...jobs.keys()].filter(needsSlot).length < slots,
    keepBeating: (heartbeat) => spare.add(heartbeat),
    async prepare({ run, settings }) {
      const workspace = getWorkspace(run);
      await makeReady(settings, workspace.repository.root, say, run);
      if (role === "auditor" || recovered.has(workspace)) return;
      recovered.add(workspace);
      // A worker that died on this machine may have left processes, and work that nobody else can save (I8, I10).
      await recoverWork(workspace, run);
    },
    onJob(job, held) {
      const task = "task" in job ? job.task.id : undefined;
      if (held) jobs.set(job, { run: job.run, id: job.id, kind: job.kind, task });
      else jobs.delete(job);
      const what = [job.kind === "phase" ? job.phase : job.kind, task].filter(Boolean).join(" ");
      say(`run ${job.run}, job ${job.id} (${what}): ${held ? "taken" : "over"}`);
      void announce();
    },
  };
  const worker =
    role === "executor"
      ? startExecutor(ports, (job, link) => createExecutorServices(getWorkspace(job.run), job, link))
      : startAuditor(ports, createAuditorTools(getWorkspace));
  const stopBeating = repeatEvery(realClock, TIMING.beatMs, () => void announce());
  say(`${name} takes jobs, ${slots} at once`);
  void announce();

  if (!drain.aborted) await once(drain, "abort");
  if (jobs.size > 0 && !abort.aborted) say("draining: it ends with its last job; another signal gives the jobs up");
  abort.addEventListener("abort", () => void worker.close(true));
  void announce();
  await worker.close(abort.aborted);
  stopBeating();
  await spare.close();
  await announce();
}

function cacheWorkspaces(open: (run: string) => Workspace): (run: string) => Workspace {
  const workspaces = new Map<string, Workspace>();
  return (run) => {
    const workspace = workspaces.get(run) ?? open(run);
    workspaces.set(run, workspace);
    for (const oldest of [...workspaces.keys()].slice(0, -WORKSPACES_KEPT)) workspaces.delete(oldest);
    return workspace;
  };
}

/**
 * Returns a bus on which a worker receives the offers that name it. It declines jobs whose agent this machine lacks.
 */
function createWorkerBus({ bus, name }: Connection, role: Role): Bus {
  return {
    request: (...request) => bus.request(...request),
    serve(subject, handler) {
      if (subject !== SUBJECTS.work(role)) return bus.serve(subject, handler);
      return bus.serve(CLUSTER_SUBJECTS.offers(role, name), (offer) => {
        const lacks = role === "executor" ? findMissingAgent(offer) : undefined;
        return lacks === undefined ? handler(offer) : { accepted: false, worker: name, lacks };
      });
    },
  };
}

/** Returns the program or script that a job's agent needs, if this machine does not have it. */
function findMissingAgent(offer: unknown): string | undefined {
  const { task, settings } = phaseJobSchema.parse(offer);
  const agent = task.run === undefined ? findAgent(settings, task.agent ?? "") : undefined;
  if (!agent) return undefined;
  const [program = "", script = ""] = agent.command;
  if (findProgram(program, agent.env.PATH) === undefined) return program;
  return path.isAbsolute(script) && !fs.existsSync(script) ? script : undefined;
}
