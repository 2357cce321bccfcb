import { once } from "node:events";
import http from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { logOf, longRun } from "../support/long-run.js";
import { World } from "../support/world.js";

/** A mock of an OTLP collector, on loopback. */
async function collector() {
  const mock = { url: "", status: 200, requests: [], spans: () => mock.requests.flatMap(spansOf) };
  const server = http.createServer(async (request, response) => {
    mock.requests.push({ path: request.url, headers: request.headers, body: Buffer.concat(await request.toArray()) });
    response.writeHead(mock.status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  mock.url = `http://127.0.0.1:${server.address()["port"]}`;
  return mock;
}

const spansOf = ({ body }) => JSON.parse(body).resourceSpans.flatMap((one) => one.scopeSpans[0].spans);

function outline(spans, parent?, depth = 0) {
  return spans
    .filter(({ parentSpanId }) => parentSpanId === parent?.spanId)
    .flatMap((span) => {
      if (parent) expect(BigInt(span.startTimeUnixNano)).toBeGreaterThanOrEqual(BigInt(parent.startTimeUnixNano));
      if (parent) expect(BigInt(span.endTimeUnixNano)).toBeLessThanOrEqual(BigInt(parent.endTimeUnixNano));
      return [
        `${" ".repeat(depth)}${span.name}${span.status.code === 2 ? " !" : ""}`,
        ...outline(spans, span, depth + 1),
      ];
    });
}

test("a run is sent as one trace when it comes to rest, and again on request", async () => {
  const [world, mock] = [new World(), await collector()];
  Object.assign(world.env, {
    OTEL_EXPORTER_OTLP_ENDPOINT: mock.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_EXPORTER_OTLP_HEADERS: "x-team=blue",
    OTEL_SERVICE_NAME: "nightly",
  });
  const { exit } = await world.run([
    { id: "good", run: "touch a", gate: "true" },
    { id: "bad", needs: ["good"], run: "touch b", gate: "false", attempts: 1 },
  ]);
  expect(exit).toBe(1);
  const failedGate = ["   phase validating !", "    gate !"];
  expect(outline(mock.spans())).toEqual([
    "run r1 !",
    ...[" task good", "  attempt 1", "   phase executing", "   phase validating", "    gate", "   phase landing"],
    ...[" task bad !", "  attempt 1 !", "   phase executing", ...failedGate, ...failedGate],
    ...[" final validation", "  gate validation"],
  ]);
  expect(mock.requests).toMatchObject([{ path: "/v1/traces", headers: { "x-team": "blue" } }]);
  expect(`${mock.requests[0].body}`).toContain('"nightly"');

  const [{ traceId }] = mock.spans();
  await world.cli("resume");
  expect(mock.requests).toHaveLength(1);
  delete world.env.OTEL_EXPORTER_OTLP_PROTOCOL;
  expect(await world.json("trace")).toMatchObject({ exit: 0, trace_id: traceId });
  expect(mock.requests[1].headers["content-type"]).toBe("application/x-protobuf");
  expect(mock.requests[1].body.includes(Buffer.from(traceId, "hex"))).toBe(true);
});

test("a collector's refusal fails `trace` but no run, and nothing is sent unless asked for", async () => {
  const [world, mock] = [new World(), await collector()];
  expect(await world.json("trace")).toMatchObject({ exit: 2, stderr: expect.stringContaining("OTLP_ENDPOINT") });
  world.env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT = `${mock.url}/traces`;
  mock.status = 400;
  const run = await world.run([{ id: "a", run: "touch a", gate: "true" }]);
  expect(run).toMatchObject({ exit: 0, stderr: expect.stringMatching(/warning: The collector .* countersign trace/) });
  expect(await world.json("trace")).toMatchObject({ exit: 4 });
  world.env.OTEL_SDK_DISABLED = "true";
  expect(await world.json("trace")).toMatchObject({ exit: 2 });
  expect(mock.requests.map(({ path }) => path)).toEqual(["/traces", "/traces"]);
});

test("no span of a long run is dropped", async () => {
  const [world, mock] = [new World(), await collector()];
  Object.assign(world.env, { OTEL_EXPORTER_OTLP_ENDPOINT: mock.url, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" });
  world.write({ "events.jsonl": logOf(longRun(450)) });
  const { spans } = await world.json("trace", "--log", "events.jsonl");
  expect(spans).toBeGreaterThan(2048);
  expect(new Set(mock.spans().map(({ spanId }) => spanId)).size).toBe(spans);
});
