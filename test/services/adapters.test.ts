// One suite for each port, run against its adapter in one process and its adapter on a real NATS server.
import { randomBytes, randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { NoAnswer } from "../../services/bus/bus.js";
import { LocalBus } from "../../services/bus/local.js";
import { sendLongRequest, serveLongRequests } from "../../services/bus/long-requests.js";
import { FileBlobs } from "../../services/log/file-blobs.js";
import { FileLog } from "../../services/log/file-log.js";
import { readEvents } from "../../services/log/read.js";
import { NatsBus } from "../../services/nats/bus.js";
import { openConnection } from "../../services/nats/connection.js";
import { Fenced, StreamWriter, ensureLogStream } from "../../services/nats/stream-log.js";
import { BadInput, CannotGoOn } from "../../src/base/errors.js";
import { computeSha256 } from "../../src/base/hash.js";
import { NO_EVENTS, seal } from "../../src/events/chain.js";
import { bareServer } from "../support/cluster.js";

const LARGE = randomBytes(1_500_000).toString("base64");
const PATIENT = 20_000;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "countersign-test-"));
const cleanups = [];
let connection;

beforeAll(async () => {
  const { accessOf } = await bareServer(folder, (cleanup) => void cleanups.push(cleanup));
  connection = await openConnection(accessOf("orchestrator"), "orchestrator");
  await ensureLogStream(connection.nats, 1);
});
afterAll(async () => {
  await connection?.close();
  for (const cleanup of cleanups) await cleanup();
  fs.rmSync(folder, { recursive: true, force: true });
});

describe.each([
  ["in process", () => new LocalBus()],
  ["on NATS", () => new NatsBus(connection.nats, connection.stores, "servers")],
])("the bus %s", (_, open) => {
  function serving(...handlers) {
    const [bus, subject] = [open(), randomUUID()];
    const leaving = handlers.map((handler) => bus.serve(subject, handler));
    return { ask: (message, ms = PATIENT) => bus.request(subject, message, ms), leaving };
  }

  test("carries JSON both ways, and nothing else", async () => {
    const { ask } = serving((message) => ({ message, absent: undefined }));
    expect(await ask({ text: "é\u0000😀", at: new Date(0) })).toStrictEqual({
      message: { text: "é\u0000😀", at: "1970-01-01T00:00:00.000Z" },
    });
    expect(await serving(() => {}).ask(undefined)).toBe(null);
  });

  test("carries a request and a reply past 1 MiB", async () => {
    expect((await serving((text) => `${text}!`).ask(LARGE)) === `${LARGE}!`).toBe(true);
  });

  test("gives each request to one server, and none to a server that has left", async () => {
    let handled = 0;
    const { ask, leaving } = serving(...["one", "two"].map((name) => () => ++handled && name));
    const answers = async () => new Set(await Promise.all(Array.from({ length: 60 }, () => ask(null))));
    expect([await answers(), handled]).toEqual([new Set(["one", "two"]), 60]);
    leaving[0]();
    expect(await answers()).toEqual(new Set(["two"]));
  });

  test("has no answer when nobody serves, the server is silent, or it throws (I5)", async () => {
    await expect(serving().ask(null)).rejects.toThrow(NoAnswer);
    await expect(serving(() => new Promise(() => {})).ask(null, 50)).rejects.toThrow(NoAnswer);
    await expect(serving(() => JSON.parse("{")).ask(null)).rejects.toThrow(NoAnswer);
  });

  test("acts once on a patient request, however often it is repeated, and brings its refusal back", async () => {
    const [bus, subject, started] = [open(), randomUUID(), []];
    const { promise: repeated, resolve: meanwhile } = withResolvers();
    serveLongRequests(bus, subject, async (body) => {
      if (body === "bad") throw new BadInput("It does not fit.");
      started.push(body);
      return repeated.then(() => "done");
    });
    expect(await sendLongRequest(bus, subject, "slow", { patienceMs: PATIENT, meanwhile })).toBe("done");
    expect(started).toEqual(["slow"]);
    await expect(sendLongRequest(bus, subject, "bad", { patienceMs: PATIENT })).rejects.toThrow(BadInput);
  });
});

function withResolvers() {
  let resolve;
  return { promise: new Promise((settle) => (resolve = settle)), resolve };
}

const batchAfter = (tip, ...reasons) =>
  seal("r1", tip, reasons.map((reason) => ({ type: "run.halted", data: { reason } })) as never, 0);
const tipOf = (batch) => batch.at(-1).event;
const takeOver = (run) => StreamWriter.takeOver(connection.nats, connection.stores.auditor, run, () => {});

function fileLog(run) {
  const file = path.join(folder, run);
  const log = new FileLog(file, fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0);
  onTestFinished(() => log.close());
  return log;
}
const reasonsIn = (run) => Array.from(readEvents(path.join(folder, run)), ({ data }) => (data as never)["reason"]);

describe.each([
  ["in a file", fileLog],
  ["on JetStream", async (run) => (await takeOver(run)).chainTo(fileLog(run))],
])("the log %s", (_, open) => {
  test("has each batch in the file, in order, when append resolves (I1)", async () => {
    const run = randomUUID();
    const log = await open(run);
    const first = batchAfter(NO_EVENTS, "one", "two");
    await log.append(first);
    expect(reasonsIn(run)).toEqual(["one", "two"]);
    await log.append(batchAfter(tipOf(first), LARGE));
    expect(reasonsIn(run).map(computeSha256)).toEqual(["one", "two", LARGE].map(computeSha256));
  });

  test("refuses a writer once another has gone on (I3)", async () => {
    const run = randomUUID();
    const stale = await open(run);
    const first = batchAfter(NO_EVENTS, "one");
    await stale.append(first);
    await (await open(run)).append(batchAfter(tipOf(first), "successor"));
    await expect(stale.append(batchAfter(tipOf(first), "stale"))).rejects.toThrow(CannotGoOn);
    expect(reasonsIn(run)).toEqual(["one", "successor"]);
  });
});

describe("only the log on JetStream", () => {
  test("refuses a writer as soon as another has taken over, before that one writes (I3)", async () => {
    const run = randomUUID();
    const stale = (await takeOver(run)).chainTo(fileLog(run));
    await takeOver(run);
    await expect(stale.append(batchAfter(NO_EVENTS, "stale"))).rejects.toThrow(Fenced);
    expect(reasonsIn(run)).toEqual([]);
  });

  test.each(["small", "large"])(
    "hands on a %s batch that never reached the file, past a failed takeover",
    async (size) => {
      const run = randomUUID();
      const batch = batchAfter(NO_EVENTS, "one", size === "large" ? LARGE : "two");
      await (await takeOver(run)).chainTo({ append: async () => {} }).append(batch);
      await takeOver(run);
      const heir = await takeOver(run);
      expect((await heir.readUnwritten(NO_EVENTS)).map(({ event }) => event.hash)).toEqual(
        batch.map(({ event }) => event.hash),
      );
      expect(await heir.readUnwritten(tipOf(batch))).toEqual([]);
    },
  );
});

describe.each([
  ["in files", () => new FileBlobs(path.join(folder, "blobs"))],
  ["in the object store", () => connection.stores.executor],
])("blobs %s", (_, open) => {
  test.each([
    ["nothing", Buffer.alloc(0)],
    ["text", "é😀"],
    ["3 MB of bytes", randomBytes(3_000_000)],
  ])("give back %s under its hash, also when it is put twice at once", async (_, content) => {
    const blobs = open();
    expect(await Promise.all([blobs.put(content), blobs.put(content)])).toEqual([
      computeSha256(content),
      computeSha256(content),
    ]);
    expect((await blobs.get(computeSha256(content))).equals(Buffer.from(content))).toBe(true);
  });

  test("say so when one is missing", async () => {
    await expect(open().get(computeSha256("never put"))).rejects.toThrow(/missing/);
  });
});
