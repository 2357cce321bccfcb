import os from "node:os";
import { BadInput, present } from "../../../src/base/errors.js";
import type { Role } from "../../../src/protocol/messages.js";
import { hideFromChildren } from "../../checkouts/sandbox-layout.js";
import { readCluster } from "../../cluster/local/record.js";
import { Git } from "../../git/git.js";
import { type Repository, findRepository, openRepository, requireRecentGit } from "../../git/repository.js";
import { FileBlobs } from "../../log/file-blobs.js";
import { RunStore } from "../../log/store.js";
import { type Access, accessFrom } from "../../nats/access.js";
import type { Party } from "../../nats/bus.js";
import { type Connection, openConnection } from "../../nats/connection.js";
import { type Workspace, openLocalWorkspace } from "../../worker/workspace.js";
import type { CommonOptions } from "../define.js";
import { printJson, say } from "../output.js";

const DEFAULT_SLOTS = { executor: 4, auditor: 16 };
/** After this long, a request that is still being repeated no longer keeps the process alive. */
const LINGER_MS = 200;

interface Options extends CommonOptions, Access {
  slots?: number;
  replicas?: number;
  beside?: boolean;
}

const log = (line: string): void => say(`${new Date().toISOString()} ${line}`);

export default async function serve(options: Options, role: Party): Promise<void> {
  const misplaced = role === "orchestrator" ? "slots" : "replicas";
  if (options[misplaced] !== undefined) throw new BadInput(`--${misplaced} is not for an ${role}. Drop it.`);
  const access = accessFrom(options);
  const here = process.cwd();
  const repository = role === "orchestrator" || options.beside ? await openRepository(here) : undefined;
  const serverKey = repository && readCluster(repository.gitDir)?.tls.tlsKey;
  for (const secret of [access.credentials, access.tlsKey, serverKey]) if (secret) hideFromChildren(secret);
  await requireRecentGit(new Git(here));

  const connection = await openConnection(access, role, { replicas: options.replicas, say: log });
  const [drain, abort] = [new AbortController(), new AbortController()];
  let signalledAt = -Infinity;
  for (const name of ["SIGTERM", "SIGINT", "SIGHUP"] as const) {
    process.on(name, () => {
      // npm passes on a signal that the terminal has already delivered.
      if (performance.now() - signalledAt < 1000 && (name === "SIGTERM" || abort.signal.aborted)) return;
      if (abort.signal.aborted) process.exit(128 + os.constants.signals[name]);
      signalledAt = performance.now();
      if (name !== "SIGTERM" || drain.signal.aborted) abort.abort();
      drain.abort();
    });
  }

  async function play(): Promise<void> {
    if (role === "orchestrator") {
      const { serveOrchestrator } = await import("../../cluster/serve-orchestrator.js");
      const context = { repository: present(repository, "the repository"), access, connection };
      return serveOrchestrator({ ...context, signal: drain.signal, say: log });
    }
    const { serveWorker } = await import("../../cluster/serve-worker.js");
    const openWorkspace = repository ? sitesBeside(repository) : await mirroredSites(connection, role, drain.signal);
    const slots = options.slots ?? DEFAULT_SLOTS[role];
    await serveWorker({ role, connection, slots, openWorkspace, drain: drain.signal, abort: abort.signal, say: log });
  }

  const playing = play().catch((error: unknown) => {
    if (error !== drain.signal.reason) throw error;
  });
  try {
    await Promise.race([playing, connection.broken]);
  } finally {
    // If the server has thrown this process out, its agents are still stopped and their work saved (I8, I10).
    abort.abort();
    drain.abort();
    await connection.close();
    await playing.catch(() => {});
    setTimeout(() => process.exit(), LINGER_MS).unref();
  }
  log("stopped");
  if (options.json) printJson({ name: connection.name, role, stopped: true });
}

function sitesBeside(repository: Repository): (run: string) => Workspace {
  const store = new RunStore(repository.gitDir);
  const shared = openLocalWorkspace(repository, new FileBlobs(store.folder));
  return (run) => ({ ...shared, blobs: new FileBlobs(store.files(run).blobs) });
}

async function mirroredSites(
  connection: Connection,
  role: Role,
  signal: AbortSignal,
): Promise<(run: string) => Workspace> {
  const { Mirror } = await import("../../cluster/mirror.js");
  const root = (await findRepository(process.cwd()))?.root ?? process.cwd();
  let told = false;
  const mirror = await Mirror.open(connection, role, root, () => {
    signal.throwIfAborted();
    if (!told) log("waiting for an orchestrator");
    told = true;
  });
  return (run) => mirror.siteOf(run);
}
