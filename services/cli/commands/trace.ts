import { BadInput } from "../../../src/base/errors.js";
import { configuredCollector } from "../../operations/traces/collector.js";
import { printResult } from "../output.js";
import { type RecordOptions, openRecord } from "../record.js";
import { sendTo, sentLine } from "../tracing.js";

export default async function trace(options: RecordOptions): Promise<void> {
  const collector = configuredCollector();
  if (!collector) {
    throw new BadInput(
      "No collector is named, or OTEL_SDK_DISABLED or OTEL_TRACES_EXPORTER turns traces off. " +
        "Set OTEL_EXPORTER_OTLP_ENDPOINT, for example to http://localhost:4318.",
    );
  }
  const sent = await sendTo(collector, (await openRecord(options)).files.log);
  printResult(
    options,
    () => sent,
    () => sentLine(sent),
  );
}
