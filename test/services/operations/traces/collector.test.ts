import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { findCollector } from "../../../../services/operations/traces/collector.js";

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (name.startsWith("OTEL_")) vi.stubEnv(name, "");
});
afterEach(() => void vi.unstubAllEnvs());

function collectorOf(variables) {
  for (const [name, value] of Object.entries<string>(variables)) vi.stubEnv(`OTEL_${name}`, value);
  return findCollector();
}

test.each([
  {},
  { EXPORTER_OTLP_HEADERS: "a=b" },
  { EXPORTER_OTLP_METRICS_ENDPOINT: "http://127.0.0.1:1" },
  { EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:1", TRACES_EXPORTER: "none" },
])("%j names no collector", (variables) => expect(collectorOf(variables)).toBeUndefined());

test.each([
  [{ EXPORTER_OTLP_ENDPOINT: "localhost:4318" }, /OTLP_ENDPOINT is no http or https URL/],
  [{ EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:1", EXPORTER_OTLP_PROTOCOL: "grpc" }, /HTTP port/],
])("%j is refused, and no default address is tried", (variables, message) => {
  expect(() => collectorOf(variables)).toThrow(message);
});

test("credentials in the address are never shown", () => {
  expect(collectorOf({ EXPORTER_OTLP_ENDPOINT: "http://me:pw@127.0.0.1:1/?key=k" }).origin).toBe("http://127.0.0.1:1");
});
