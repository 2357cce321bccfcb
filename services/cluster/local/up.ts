// Brings the local cluster to what was asked for: it starts what is missing, and drains what is spare.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { BadInput, CannotGoOn, requireDefined } from "../../../src/base/errors.js";
import type { Repository } from "../../git/repository.js";
import { resolveTlsFiles } from "../../nats/access.js";
import { listLiveOrchestrators } from "../../nats/cluster-files.js";
import { listClusterMembers } from "../../nats/members.js";
import { sendSignal } from "../../process/marked-processes.js";
import { TIMING } from "../../system/clock.js";
import { readIfThere } from "../../system/durable.js";
import { identifyProcess, isAlive, isIdentified } from "../../system/identity.js";
import { EXECUTABLE } from "../../system/installed.js";
import { findServer } from "../server-program.js";
import { stopProcesses } from "./down.js";
import {
  type LocalCluster,
  type LocalProcess,
  formatClusterUrl,
  locateServersFolder,
  logFolder,
  readCluster,
  withClusterLock,
  writeCluster,
} from "./record.js";
import { ensureCredentials, findFreePorts, locateCredentialsFile, writeServerConfig } from "./servers.js";

const READY_WITHIN_MS = 120_000;
const DEFAULT_COUNTS = { orchestrator: 1, auditor: 1, executor: 2 };

export interface UpOptions {
  /** Relative paths in the other options start in this folder. */
  cwd: string;
  onNotice?: (line: string) => void;
  orchestrators?: number;
  auditors?: number;
  executors?: number;
  slots?: number;
  servers?: number;
  listen?: string;
  port?: number;
  tlsCa?: string;
  tlsCert?: string;
  tlsKey?: string;
}

export function startLocalCluster(repository: Repository, options: UpOptions): Promise<LocalCluster> {
  const { gitDir } = repository;
  return withClusterLock(gitDir, async () => {
    const earlier = readCluster(gitDir);
    const cluster = earlier?.processes.some(isAlive)
      ? requireSameOptions(earlier, options)
      : await createCluster(gitDir, options);
    const { orchestrator, auditor, executor } = cluster.wanted;
    cluster.wanted = {
      orchestrator: options.orchestrators ?? orchestrator,
      auditor: options.auditors ?? auditor,
      executor: options.executors ?? executor,
    };
    cluster.slots = options.slots ?? cluster.slots;
    cluster.processes = cluster.processes.filter(isAlive);
    const launch = new Launch(repository, cluster);
    try {
      await launch.startServers();
      for (const { name, pid } of await launch.startRoles())
        options.onNotice?.(`warning: ${name} does not answer. To replace it: kill -9 ${pid}; countersign cluster up`);
      return cluster;
    } catch (error) {
      await stopProcesses(launch.started);
      cluster.processes = cluster.processes.filter(isAlive);
      throw error;
    } finally {
      writeCluster(gitDir, cluster);
    }
  });
}

async function createCluster(gitDir: string, options: UpOptions): Promise<LocalCluster> {
  const [other] = listLiveOrchestrators(gitDir);
  if (other) {
    throw new BadInput(
      `This repository has a cluster at ${other.access.nats}, and can have only one. Stop its orchestrator (process ${other.pid}) first.`,
    );
  }
  const { listen = "127.0.0.1", servers = 1, port } = options;
  const tls = resolveTlsFiles(options, options.cwd);
  if (tls.tlsCa !== undefined && tls.tlsCert === undefined)
    throw new BadInput("--tls-ca needs the server's --tls-cert and --tls-key. Give them too.");
  findServer();
  const ports = await findFreePorts(listen, servers, port);
  // Runs are recorded in their own files, so nothing that an earlier server stored is needed.
  for (const folder of [locateServersFolder(gitDir), logFolder(gitDir)])
    fs.rmSync(folder, { recursive: true, force: true });
  return { listen, tls, servers: ports, wanted: DEFAULT_COUNTS, processes: [] };
}

/** Refuses options that differ from those that the running servers were started with. */
function requireSameOptions(cluster: LocalCluster, options: UpOptions): LocalCluster {
  const { listen, servers, tls } = cluster;
  const now = { servers: servers.length, listen, port: servers[0]?.port, ...tls };
  const asked = {
    servers: options.servers,
    listen: options.listen,
    port: options.port,
    ...resolveTlsFiles(options, options.cwd),
  };
  for (const [key, value] of Object.entries(asked)) {
    if (value === undefined || value === now[key as keyof typeof now]) continue;
    const flag = key.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
    throw new BadInput(`The cluster is up with another --${flag}. To change that, first run: countersign cluster down`);
  }
  return cluster;
}

class Launch {
  readonly started: LocalProcess[] = [];

  constructor(
    readonly repository: Repository,
    readonly cluster: LocalCluster,
  ) {}

  async startServers(): Promise<void> {
    const { cluster, repository } = this;
    const passwords = ensureCredentials(repository.gitDir);
    const starts = new Map<string, number>();
    for (const index of cluster.servers.keys()) {
      const name = `nats-${index + 1}`;
      if (cluster.processes.some((one) => one.name === name)) continue;
      const config = writeServerConfig(repository.gitDir, cluster, index, passwords);
      starts.set(name, this.#readLog(name).length);
      await this.#start("nats", name, [findServer(), "--config", config]);
    }
    await this.#waitFor(() =>
      [...starts].flatMap(([name, from]) => (this.#readLog(name).includes("Server is ready", from) ? [] : name)),
    );
  }

  /** Returns the processes that were running already, and that do not answer. */
  async startRoles(): Promise<LocalProcess[]> {
    const { cluster, repository } = this;
    for (const role of ["orchestrator", "auditor", "executor"] as const) {
      const staying = cluster.processes.filter((one) => one.role === role && !one.leaving);
      for (const spare of staying.splice(cluster.wanted[role])) {
        spare.leaving = true;
        if (isIdentified(spare)) sendSignal(spare.pid, "SIGTERM");
      }
      for (let [count, number] = [staying.length, 1]; count < cluster.wanted[role]; number++) {
        const name = `${role}-${number}`;
        if (cluster.processes.some((one) => one.name === name)) continue;
        await this.#start(role, name, [process.execPath, EXECUTABLE, "serve", role, ...this.#buildFlags(role)]);
        count++;
      }
    }
    const listAbsent = async (processes: LocalProcess[]): Promise<LocalProcess[]> => {
      const members = await listClusterMembers(repository.gitDir);
      const isMember = ({ pid, role }: LocalProcess): boolean =>
        members.some((member) => member.pid === pid && member.role === role);
      return processes.filter((one) => one.role !== "nats" && !one.leaving && !isMember(one));
    };
    await this.#waitFor(async () => (await listAbsent(this.started)).map(({ name }) => name));
    // The older processes report to a new leader within a few heartbeats. One that does not must not fail the rest.
    const deadline = performance.now() + TIMING.silentBeats * TIMING.beatMs;
    for (; ; await sleep(100)) {
      const silent = await listAbsent(cluster.processes);
      if (silent.length === 0 || performance.now() > deadline) return silent;
    }
  }

  #buildFlags(role: string): string[] {
    const { cluster } = this;
    const authority = cluster.tls.tlsCa ?? cluster.tls.tlsCert;
    return [
      ...["--nats", formatClusterUrl(cluster), "--credentials", locateCredentialsFile(this.repository.gitDir, role)],
      ...(authority === undefined ? [] : ["--tls-ca", authority]),
      ...(role === "orchestrator" ? [] : ["--beside"]),
      ...(role === "executor" && cluster.slots !== undefined ? ["--slots", `${cluster.slots}`] : []),
    ];
  }

  #locateLog(name: string): string {
    return path.join(logFolder(this.repository.gitDir), `${name}.log`);
  }

  #readLog(name: string): string {
    return readIfThere(this.#locateLog(name)) ?? "";
  }

  async #start(role: LocalProcess["role"], name: string, [program = "", ...args]: string[]): Promise<void> {
    const { root, gitDir } = this.repository;
    fs.mkdirSync(logFolder(gitDir), { recursive: true, mode: 0o700 });
    const log = fs.openSync(this.#locateLog(name), "a", 0o600);
    // execa passes on any file descriptor, but its types list only the first ten.
    const output = log as 3;
    const child = execa(program, args, { cwd: root, detached: true, stdio: ["ignore", output, output], reject: false });
    fs.closeSync(log);
    if (child.pid === undefined) throw (await child).cause;
    child.unref();
    const variables = Object.keys(process.env).filter((one) => process.env[one]);
    const started = { ...identifyProcess(requireDefined(child.pid, "the process id")), role, name, variables };
    this.started.push(started);
    this.cluster.processes.push(started);
    // The record is written at once, so that `down` finds the process even if this command is killed.
    writeCluster(gitDir, this.cluster);
  }

  /** `listUnready` names the processes that are not ready yet. */
  async #waitFor(listUnready: () => string[] | Promise<string[]>): Promise<void> {
    const deadline = performance.now() + READY_WITHIN_MS;
    for (let unready; (unready = await listUnready()).length > 0; await sleep(100)) {
      const dead = this.started.find((one) => !isAlive(one));
      if (dead) throw new CannotGoOn(`${dead.name} did not start:\n${this.#readLog(dead.name).trimEnd().slice(-1500)}`);
      if (performance.now() > deadline)
        throw new CannotGoOn(`${unready.join(", ")} did not become ready. See why with: countersign cluster logs`);
    }
  }
}
