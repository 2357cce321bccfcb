import { BadInput } from "../../src/base/errors.js";
import type { RecordOptions } from "./options.js";
import { openRecord } from "./records/open.js";
import { findCollector } from "./traces/collector.js";
import type { SentTrace } from "./traces/sent-trace.js";

/** Sends a run to the OpenTelemetry collector that the environment names. */
export async function traceRun(options: RecordOptions): Promise<SentTrace> {
  const collector = findCollector();
  if (!collector) {
    throw new BadInput(
      "No collector is named, or OTEL_SDK_DISABLED or OTEL_TRACES_EXPORTER turns traces off. " +
        "Set OTEL_EXPORTER_OTLP_ENDPOINT, for example to http://localhost:4318.",
    );
  }
  const { files } = await openRecord(options);
  return (await import("./traces/send.js")).sendTrace(collector, files.log);
}
