// What an executor's credentials may do on the test's own cluster, which runs the project's nats.conf.
import fs from "node:fs";
import { Empty, connect } from "nats";
import { expect, onTestFinished, test } from "vitest";
import { locateCredentialsFile } from "../../services/cluster/local/servers.js";
import { readCredentials } from "../../services/nats/access.js";
import { ClusterWorld } from "../support/cluster.js";
import { until } from "../support/world.js";

const FORBIDDEN = [
  "countersign.log.r1",
  "countersign.run.auditor.r1",
  "countersign.site.auditor",
  "countersign.presence.auditor",
  "countersign.desk",
  "countersign.inbox.orchestrator.verdict",
  "countersign.work.executor.another",
  "$KV.countersign-lease.leader",
  "$JS.API.STREAM.PURGE.COUNTERSIGN_LOG",
];

test("an executor cannot append, give a verdict or decide, whether by subject or by reply subject", async () => {
  const world = await ClusterWorld.open();
  const { url } = await world.up("--executors", "1");
  const { client } = await world.midway();
  const credentials = (role) => readCredentials(locateCredentialsFile(world.gitDir, role));
  async function login({ user, password }: { user?: string; password?: string }, inboxPrefix = "_INBOX") {
    const connection = await connect({ servers: url, user, pass: password, inboxPrefix });
    onTestFinished(() => connection.close());
    return connection;
  }
  const executor = await login(credentials("executor"), "countersign.inbox.executor");
  const store = await login(credentials("executor").stores.executor);
  const witness = await login(credentials("orchestrator"));
  const seen = [];
  witness.subscribe(">", { callback: (_, message) => void seen.push(message) });
  const { streams } = await witness.jetstreamManager();
  const stored = async () => (await streams.info("COUNTERSIGN_LOG")).state.last_seq;
  const before = [await stored(), fs.readFileSync(world.logFile(), "utf8")];
  const denied = [];
  void (async () => {
    for await (const { permissionContext } of executor.status()) denied.push(permissionContext?.subject);
  })();

  const unheard = ["countersign.judge", "countersign.work.auditor.*", "countersign.inbox.orchestrator.>"];
  for (const subject of FORBIDDEN) executor.publish(subject, "forged");
  for (const subject of unheard) executor.subscribe(subject, { callback() {} });
  await until(() => denied.length === FORBIDDEN.length + unheard.length);
  expect(denied).toEqual([...FORBIDDEN, ...unheard]);

  const heartbeat = JSON.stringify({ type: "heartbeat", job: 0, worker: "forged" });
  for (const reply of FORBIDDEN) {
    executor.publish("countersign.run.executor.r1", heartbeat, { reply });
    store.publish("$JS.API.INFO", Empty, { reply });
    store.publish(reply, "forged");
  }
  await store.flush();
  // The same request is answered in the executor's own inbox, and after all of the above.
  expect((await executor.request("countersign.run.executor.r1", heartbeat)).json()).toEqual({ wanted: false });
  const verdict = { type: "result", job: 0, worker: "forged", ms: 0, result: { kind: "proposal", findings: [] } };
  const refusal = await executor.request("countersign.run.executor.r1", JSON.stringify(verdict));
  expect(refusal.headers.has("Countersign-Failed")).toBe(true);
  await witness.flush();
  const forged = seen.filter(
    (one) => FORBIDDEN.includes(one.subject) && /forged|wanted|account_info/.test(one.string()),
  );
  expect(forged).toEqual([]);
  expect([await stored(), fs.readFileSync(world.logFile(), "utf8")]).toEqual(before);

  const publish = { type: "publish", run: "r1", commit: world.git("rev-parse", "main"), bundle: [], lfs: {} };
  for (const ref of ["refs/heads/countersign/r1", "refs/countersign/r1/a/1", "refs/countersign/r1/_jobs/../../x"]) {
    const request = JSON.stringify({ id: ref, body: { ...publish, ref } });
    expect((await executor.request("countersign.site.executor", request)).json()).toMatchObject({ state: "refused" });
  }
  await world.finish(client);
});

test("no password is in the environment of an agent or of a gate, nor on a command line", async () => {
  const world = (await ClusterWorld.open()).agent(({ brief, propose, write, report }) =>
    brief.phase === "propose" ? propose("a") : write("a", JSON.stringify(process.env)).then(() => report()),
  );
  const { processes } = await world.up("--executors", "1");
  expect(await world.run([{ id: "a", files: ["a"], gate: "env >$OUT/gate" }], "--cluster")).toMatchObject({ exit: 0 });
  const commandLines = processes.map(({ pid }) => fs.readFileSync(`/proc/${pid}/cmdline`, "utf8"));
  const exposed = [world.landed("a"), fs.readFileSync(`${world.out}/gate`, "utf8"), ...commandLines].join();
  const passwords = Object.values(JSON.parse(fs.readFileSync(locateCredentialsFile(world.gitDir, "server"), "utf8")));
  expect(passwords).toHaveLength(6);
  expect(passwords.filter((password) => exposed.includes(password as string))).toEqual([]);
});
