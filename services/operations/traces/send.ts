// Sends a run's log as one trace. The exporters read the other OTEL_EXPORTER_OTLP_* variables themselves.
import { type Context, ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { type ExportResult, ExportResultCode } from "@opentelemetry/core";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { AlwaysOnSampler, type ReadableSpan, type SpanExporter, TracerProvider } from "@opentelemetry/sdk-trace";
import { CannotGoOn, describeError, getErrorCode } from "../../../src/base/errors.js";
import { computeSha256 } from "../../../src/base/hash.js";
import { type TraceSpan, buildTrace } from "../../../src/projections/trace.js";
import { readEvents } from "../../log/read.js";
import { generateTransitions } from "../../log/transitions.js";
import type { Collector } from "./collector.js";
import type { SentTrace } from "./sent-trace.js";

const BATCH_SPANS = 512;

/** The ids follow from `hash`, so the same log sent twice is the same trace. */
function recordSpans(root: TraceSpan, hash: string): ReadableSpan[] {
  const spans: ReadableSpan[] = [];
  let made = 0;
  const done = (): Promise<void> => Promise.resolve();
  const tracer = new TracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "countersign" }))
      .merge(detectResources({ detectors: [envDetector] })),
    sampler: new AlwaysOnSampler(),
    idGenerator: {
      generateTraceId: () => hash.slice(0, 32),
      generateSpanId: () => computeSha256(`${hash} ${made++}`).slice(0, 16),
    },
    // The SDK's batching processor drops what does not fit its queue, and a long run arrives all at once.
    spanProcessors: [{ onStart() {}, onEnd: (span) => void spans.push(span), forceFlush: done, shutdown: done }],
  }).getTracer("countersign");

  function record({ name, start, end, attributes, error, children }: TraceSpan, parent: Context): void {
    const span = tracer.startSpan(name, { startTime: new Date(start), attributes }, parent);
    if (error !== undefined) span.setStatus({ code: SpanStatusCode.ERROR, message: error });
    for (const child of children) record(child, trace.setSpan(parent, span));
    span.end(new Date(end));
  }
  record(root, ROOT_CONTEXT);
  return spans;
}

async function createExporter({ protocol }: Collector): Promise<SpanExporter> {
  const { OTLPTraceExporter } = await (protocol === "http/json"
    ? import("@opentelemetry/exporter-trace-otlp-http")
    : import("@opentelemetry/exporter-trace-otlp-proto"));
  return new OTLPTraceExporter();
}

export async function sendTrace(collector: Collector, log: string): Promise<SentTrace> {
  const traced = buildTrace(generateTransitions(readEvents(log)));
  const { run, hash } = traced.state;
  const spans = recordSpans(traced.root, hash);
  const exporter = await createExporter(collector);
  try {
    for (let start = 0; start < spans.length; start += BATCH_SPANS) {
      const batch = spans.slice(start, start + BATCH_SPANS);
      const { code, error } = await new Promise<ExportResult>((resolve) => exporter.export(batch, resolve));
      if (code === ExportResultCode.SUCCESS) continue;
      throw new CannotGoOn(
        `The collector at ${collector.origin} did not take the trace: ${describeError(error) || getErrorCode(error)}. ` +
          `Mend that, then send it again: countersign trace --run ${run}`,
      );
    }
  } finally {
    await exporter.shutdown();
  }
  return { run, trace_id: hash.slice(0, 32), spans: spans.length, collector: collector.origin };
}
