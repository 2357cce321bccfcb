import { formatCount } from "../../../src/base/text/clip.js";

export interface SentTrace {
  run: string;
  trace_id: string;
  spans: number;
  collector: string;
}

export function describeSentTrace({ trace_id, spans, collector }: SentTrace): string {
  return `Sent trace ${trace_id}, ${formatCount(spans, "span")}, to ${collector}.`;
}
