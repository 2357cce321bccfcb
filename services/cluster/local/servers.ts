// Writes the files that a local cluster starts from: the servers' configs, based on nats.conf, and the credentials.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import * as z from "zod";
import { BadInput, describeError, getErrorCode, requireDefined } from "../../../src/base/errors.js";
import type { Credentials } from "../../nats/access.js";
import { locateClusterFolder, readRecord, writePrivately } from "../../nats/cluster-files.js";
import { locateInPackage } from "../../system/installed.js";
import { type LocalCluster, locateServersFolder, withPort } from "./record.js";

const USERS = ["orchestrator", "auditor", "executor", "auditor-store", "executor-store", "route"] as const;
type Passwords = Record<(typeof USERS)[number], string>;

export const locateCredentialsFolder = (gitDir: string): string =>
  path.join(locateClusterFolder(gitDir), "credentials");
export const locateCredentialsFile = (gitDir: string, role: string): string =>
  path.join(locateCredentialsFolder(gitDir), `${role}.json`);

/**
 * Credentials outlive the cluster, so that other machines need no new copy. If their folder is deleted, new ones are
 * made.
 */
export function ensureCredentials(gitDir: string): Passwords {
  const file = locateCredentialsFile(gitDir, "server");
  const fresh = Object.fromEntries(USERS.map((user) => [user, randomBytes(24).toString("hex")])) as Passwords;
  const passwords = readRecord(file, z.record(z.enum(USERS), z.string().regex(/^\w+$/))) ?? fresh;
  const login = (user: keyof Passwords): Credentials => ({ user, password: passwords[user] });
  const [auditor, executor] = [login("auditor-store"), login("executor-store")];
  const files = {
    server: passwords,
    orchestrator: { ...login("orchestrator"), stores: { auditor, executor } },
    auditor: { ...login("auditor"), stores: { auditor } },
    executor: { ...login("executor"), stores: { executor } },
  };
  for (const [name, content] of Object.entries(files))
    writePrivately(locateCredentialsFile(gitDir, name), `${JSON.stringify(content, undefined, 2)}\n`);
  return passwords;
}

/** Writes one server's config, and returns its file. */
export function writeServerConfig(gitDir: string, cluster: LocalCluster, index: number, passwords: Passwords): string {
  const { listen, servers, tls } = cluster;
  const { port, routePort } = requireDefined(servers[index], "the server's ports");
  const folder = path.join(locateServersFolder(gitDir), `nats-${index + 1}`);
  const quote = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;
  const variables = USERS.filter((user) => user !== "route").map(
    (user) => `${user.toUpperCase().replace("-", "_")}_PASSWORD: ${quote(passwords[user])}`,
  );
  const routes = servers
    .filter((_, other) => other !== index)
    .map((other) => quote(`nats://route:${passwords.route}@127.0.0.1:${other.routePort}`));
  const lines = [
    `server_name: nats-${index + 1}`,
    `listen: ${quote(withPort(listen, port))}`,
    `JETSTREAM_FOLDER: ${quote(folder)}`,
    ...variables,
    tls.tlsCert && tls.tlsKey && `tls { cert_file: ${quote(tls.tlsCert)}, key_file: ${quote(tls.tlsKey)} }`,
    routes.length > 0 &&
      `cluster {
  name: countersign
  listen: "127.0.0.1:${routePort}"
  no_advertise: true
  authorization { user: route, password: ${quote(passwords.route)} }
  routes: [${routes.join(", ")}]
}`,
  ];
  const shipped = locateInPackage("nats.conf");
  writePrivately(path.join(folder, "local.conf"), `${lines.filter(Boolean).join("\n")}\n`);
  writePrivately(path.join(folder, "nats.conf"), fs.readFileSync(shipped, "utf8"));
  return path.join(folder, "nats.conf");
}

/** Finds ports that are free now. If `first` is given, the servers' ports count up from it. */
export async function findFreePorts(listen: string, count: number, first?: number): Promise<LocalCluster["servers"]> {
  const probes: net.Server[] = [];
  async function take(host: string, port = 0): Promise<number> {
    const probe = net.createServer();
    try {
      await once(probe.listen(port, host), "listening");
    } catch (error) {
      const cure = getErrorCode(error) === "EADDRINUSE" ? "Choose another --port." : "Check --listen and --port.";
      throw new BadInput(`Cannot listen on ${withPort(host, port)}: ${describeError(error)}. ${cure}`);
    }
    probes.push(probe);
    return (probe.address() as net.AddressInfo).port;
  }
  try {
    const servers = [];
    for (let index = 0; index < count; index++)
      servers.push({ port: await take(listen, first && first + index), routePort: await take("127.0.0.1") });
    return servers;
  } finally {
    await Promise.all(probes.map((probe) => once(probe.close(), "close")));
  }
}
