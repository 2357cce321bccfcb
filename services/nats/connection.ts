// Opens one process's connections to the cluster's server.
import { randomBytes } from "node:crypto";
import os from "node:os";
import tls from "node:tls";
import { type ConnectionOptions, Events, type NatsConnection, connect, credsAuthenticator } from "nats";
import { CannotGoOn, describeError, getErrorCode } from "../../src/base/errors.js";
import type { Role } from "../../src/protocol/messages.js";
import type { Bus } from "../bus/bus.js";
import { type Access, type Login, parseServerUrls, readCredentials } from "./access.js";
import { type ClusterRole, NatsBus, getInboxPrefix } from "./bus.js";
import { ObjectBlobs } from "./object-blobs.js";

export interface Connection {
  /** This process's name in the cluster. */
  name: string;
  nats: NatsConnection;
  bus: Bus;
  stores: Record<Role, ObjectBlobs>;
  /** The number of servers that keep a copy of what this process creates there. */
  replicas: number;
  /** Rejects if the cluster refuses this process for good. It never resolves. */
  broken: Promise<never>;
  break: (error: Error) => void;
  close(): Promise<void>;
}

export interface ConnectionSettings {
  replicas?: number;
  say?: (line: string) => void;
}

export async function openConnection(
  access: Access,
  role: ClusterRole,
  { replicas, say }: ConnectionSettings = {},
): Promise<Connection> {
  const host = os.hostname().replace(/\..*|[^\w-]/g, "");
  const name = `${role}-${host}-${randomBytes(3).toString("hex")}`;
  const { stores: storeLogins = {}, ...login } = readCredentials(access.credentials);
  const nats = await connectToServer(access, login, { name, inboxPrefix: getInboxPrefix(role) });
  const copies = replicas ?? (nats.info?.cluster ? 3 : 1);
  const others = new Map<Role, NatsConnection>();

  function openStore(role: Role): ObjectBlobs {
    const own = storeLogins[role];
    const reach = async (): Promise<NatsConnection> => {
      if (!own || nats.isClosed()) return nats;
      const other = others.get(role) ?? (await connectToServer(access, own, { name }).catch(rethrowIfRefused));
      if (others.has(role) && others.get(role) !== other) await other.close();
      else others.set(role, other);
      return others.get(role) ?? other;
    };
    return new ObjectBlobs(reach, `countersign-${role}`, copies);
  }
  const stores = { executor: openStore("executor"), auditor: openStore("auditor") };
  let fail: Connection["break"] = () => {};
  const broken = new Promise<never>((_, reject) => (fail = reject));
  broken.catch(() => {});
  const createRefusal = (cause: string): void =>
    fail(new CannotGoOn(`The server ${cause}. Check that --credentials names the file of an ${role}.`));
  void watch(nats, createRefusal, say);

  return {
    name,
    nats,
    // An orchestrator shares its subjects with no other, so that a frozen one does not get half of its successor's
    // requests.
    bus: new NatsBus(nats, stores, role === "orchestrator" ? name : role),
    stores,
    replicas: copies,
    broken,
    break: fail,
    async close() {
      await Promise.all([nats, ...others.values()].map((one) => one.close()));
    },
  };
}

class NoServer extends CannotGoOn {}

/** If the server is only unreachable, and has not refused the login, the connection is tried again. */
function rethrowIfRefused(error: unknown): never {
  throw error instanceof NoServer ? new Error(error.message) : error;
}

async function connectToServer(access: Access, login: Login, own: ConnectionOptions): Promise<NatsConnection> {
  const { nats, tlsCa: caFile, tlsCert: certFile, tlsKey: keyFile } = access;
  const servers = parseServerUrls(access);
  // The client checks a certificate against "localhost" when it is given an IP address.
  const checkServerIdentity = (_: string, certificate: tls.PeerCertificate): Error | undefined => {
    const faults = servers.map(({ hostname }) => tls.checkServerIdentity(hostname.replace(/[[\]]/g, ""), certificate));
    return faults.every(Boolean) ? faults[0] : undefined;
  };
  const secure = servers.some(({ protocol }) => protocol === "tls:") || (caFile ?? certFile) !== undefined;
  const tlsOptions = { caFile, certFile, keyFile, checkServerIdentity };
  const connection = await connect({
    servers: servers.map(({ host }) => host),
    user: login.user,
    pass: login.password,
    token: login.token,
    authenticator: login.creds === undefined ? undefined : credsAuthenticator(Buffer.from(login.creds)),
    tls: secure ? tlsOptions : undefined,
    timeout: 10_000,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 250,
    reconnectJitterTLS: 100,
    pingInterval: 2000,
    maxPingOut: 3,
    noAsyncTraces: true,
    ...own,
  }).catch((error: unknown) => {
    const cause = `${getErrorCode(error)} ${describeError(error)}`;
    if (/AUTHORIZATION|AUTHENTICATION/.test(cause))
      throw new CannotGoOn(`${nats} refused the login. Give this role's file with --credentials FILE.`);
    if (/CERT|TLS|SSL|SIGNATURE|SERVER_OPT_NA/i.test(cause)) {
      throw new CannotGoOn(
        `No TLS connection to ${nats}: ${describeError(error)}. Check the URL, --tls-ca, --tls-cert and --tls-key.`,
      );
    }
    // With TLS 1.3, a server that requires a client certificate gives no error, and only stops answering.
    const hint = secure && certFile === undefined ? " It may also want --tls-cert and --tls-key." : "";
    throw new NoServer(
      `Cannot reach ${nats}: ${describeError(error)}. Check the URL, and that the server is up.${hint}`,
    );
  });
  const { version = "0", jetstream } = connection.info ?? {};
  const [major = 0, minor = 0] = version.split(".").map(Number);
  if (jetstream && major * 1000 + minor >= 2009) return connection;
  await connection.close();
  throw new CannotGoOn(
    `${nats} runs nats-server ${version}${jetstream ? "" : " without JetStream"}. Use 2.9 or later, with JetStream on.`,
  );
}

/**
 * Reports when the connection is lost and restored, and when the server refuses this login something that its role
 * needs.
 */
async function watch(
  nats: NatsConnection,
  createRefusal: (cause: string) => void,
  say?: (line: string) => void,
): Promise<void> {
  void nats.closed().then((error) => error && createRefusal(`closed the connection: ${error.message}`));
  for await (const { type, permissionContext: denied } of nats.status()) {
    if (type === Events.Disconnect) say?.("lost the server; trying again");
    if (type === Events.Reconnect) say?.(`connected to ${nats.getServer()}`);
    // The right to answer a request ends with the connection that it came on, so that refusal is harmless.
    if (denied && !(denied.operation === "publish" && denied.subject.includes(".inbox.")))
      createRefusal(`denies this login the ${denied.operation} of ${denied.subject}`);
  }
}
