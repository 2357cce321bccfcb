import { messageOf } from "../../src/base/errors.js";
import { count } from "../../src/base/text/clip.js";
import { type Collector, configuredCollector } from "../operations/traces/collector.js";
import type { SentTrace } from "../operations/traces/send.js";
import { say } from "./output.js";

export async function sendTo(collector: Collector, log: string): Promise<SentTrace> {
  return (await import("../operations/traces/send.js")).sendTrace(collector, log);
}

export function sentLine({ trace_id, spans, collector }: SentTrace): string {
  return `Sent trace ${trace_id}, ${count(spans, "span")}, to ${collector}.`;
}

/** Sends a run that has come to rest, if a collector is named. No trouble with that changes how the run ended. */
export async function traceIfAsked(log: string): Promise<void> {
  try {
    const collector = configuredCollector();
    if (collector) say(sentLine(await sendTo(collector, log)));
  } catch (error) {
    say(`warning: ${messageOf(error)}`);
  }
}
