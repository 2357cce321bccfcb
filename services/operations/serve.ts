import { BadInput, requireDefined } from "../../src/base/errors.js";
import type { Role } from "../../src/protocol/messages.js";
import { hideFromChildren } from "../checkouts/sandbox-layout.js";
import { readCluster } from "../cluster/local/record.js";
import { Git } from "../git/git.js";
import { type Repository, findRepository, openRepository, requireRecentGit } from "../git/repository.js";
import { FileBlobs } from "../log/file-blobs.js";
import { RunStore } from "../log/store.js";
import { type Access, resolveAccess } from "../nats/access.js";
import type { ClusterRole } from "../nats/bus.js";
import { type Connection, openConnection } from "../nats/connection.js";
import { type Workspace, openLocalWorkspace } from "../worker/workspace.js";
import { type OperationOptions, ignoreNotice } from "./options.js";

const DEFAULT_SLOTS = { executor: 4, auditor: 16 };

export interface ServeOptions extends OperationOptions, Access {
  role: ClusterRole;
  slots?: number;
  replicas?: number;
  beside?: boolean;
  /** Aborting this lets a worker finish its jobs, and then stops the role. */
  drain?: AbortSignal;
  /** Aborting this stops the role at once. Its agents are stopped and their work is saved. */
  signal?: AbortSignal;
  /** This is called once the server is reached. The two signals have no effect before that. */
  onConnected?: () => void;
}

/** Runs one role against a NATS server, until it is told to stop. */
export async function serveRole(options: ServeOptions): Promise<{ name: string; role: ClusterRole; stopped: true }> {
  const { cwd, role, onNotice: say = ignoreNotice } = options;
  const misplaced = role === "orchestrator" ? "slots" : "replicas";
  if (options[misplaced] !== undefined) throw new BadInput(`--${misplaced} is not for an ${role}. Drop it.`);
  const access = resolveAccess(options, cwd);
  const repository = role === "orchestrator" || options.beside ? await openRepository(cwd) : undefined;
  const serverKey = repository && readCluster(repository.gitDir)?.tls.tlsKey;
  for (const secret of [access.credentials, access.tlsKey, serverKey]) if (secret) hideFromChildren(secret);
  await requireRecentGit(new Git(cwd));

  const connection = await openConnection(access, role, { replicas: options.replicas, say });
  const [drain, abort] = [new AbortController(), new AbortController()];
  function stop(): void {
    abort.abort();
    drain.abort();
  }
  callOnAbort(options.signal, stop);
  callOnAbort(options.drain, () => drain.abort());
  options.onConnected?.();

  async function work(): Promise<void> {
    if (role === "orchestrator") {
      const { serveOrchestrator } = await import("../cluster/serve-orchestrator.js");
      const context = { repository: requireDefined(repository, "the repository"), access, connection };
      return serveOrchestrator({ ...context, signal: drain.signal, say });
    }
    const { serveWorker } = await import("../cluster/serve-worker.js");
    const openWorkspace = repository
      ? useLocalWorkspaces(repository)
      : await useMirroredWorkspaces(options, connection, role, drain.signal);
    const slots = options.slots ?? DEFAULT_SLOTS[role];
    await serveWorker({
      role,
      access,
      connection,
      slots,
      openWorkspace,
      drain: drain.signal,
      abort: abort.signal,
      say,
    });
  }

  const working = work().catch((error: unknown) => {
    if (error !== drain.signal.reason) throw error;
  });
  try {
    await Promise.race([working, connection.broken]);
  } finally {
    // If the server has disconnected this process, its agents are still stopped and their work is saved (I8, I10).
    stop();
    await connection.close();
    await working.catch(() => {});
  }
  say("stopped");
  return { name: connection.name, role, stopped: true };
}

function callOnAbort(signal: AbortSignal | undefined, listener: () => void): void {
  if (signal?.aborted) listener();
  else signal?.addEventListener("abort", listener, { once: true });
}

function useLocalWorkspaces(repository: Repository): (run: string) => Workspace {
  const store = new RunStore(repository.gitDir);
  const shared = openLocalWorkspace(repository, new FileBlobs(store.folder));
  return (run) => ({ ...shared, blobs: new FileBlobs(store.files(run).blobs) });
}

async function useMirroredWorkspaces(
  { cwd, onNotice }: OperationOptions,
  connection: Connection,
  role: Role,
  signal: AbortSignal,
): Promise<(run: string) => Workspace> {
  const { Mirror } = await import("../cluster/mirror.js");
  const root = (await findRepository(cwd))?.root ?? cwd;
  let told = false;
  const mirror = await Mirror.open(connection, role, root, () => {
    signal.throwIfAborted();
    if (!told) onNotice?.("waiting for an orchestrator");
    told = true;
  });
  return (run) => mirror.getWorkspace(run);
}
