// Codex's events describe a failure only in prose. Its session file has the error code and the time when a limit
// resets.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { type Usage, parseAgentJson } from "../../src/model/agent-output.js";
import type { Failure } from "./failures.js";

/** Only the end of the file is read, because the last events hold what is needed. */
const TAIL_BYTES = 1 << 20;

const window = z.object({ used_percent: z.number(), resets_at: z.number().optional() }).optional();
const payloadSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("token_count"),
    info: z.object({ total_token_usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }) }).optional(),
    rate_limits: z.object({ primary: window, secondary: window }).optional(),
  }),
  z.object({
    type: z.literal("task_complete"),
    error: z.object({
      codex_error_info: z.union([
        z.string(),
        z.record(z.string(), z.object({ http_status_code: z.number().optional() })),
      ]),
    }),
  }),
]);

const STATUSES: Record<string, number> = {
  usage_limit_exceeded: 429,
  rate_limit_exceeded: 429,
  unauthorized: 401,
  model_not_found: 404,
  internal_server_error: 500,
  server_overloaded: 503,
};

export interface SessionRecord extends Pick<Failure, "status" | "retryAfterMs" | "lost"> {
  file?: string;
  usage?: Usage;
}

function readTail(file: string): string {
  const descriptor = fs.openSync(file, "r");
  try {
    const buffer = Buffer.alloc(TAIL_BYTES);
    const length = fs.readSync(descriptor, buffer, {
      position: Math.max(0, fs.fstatSync(descriptor).size - TAIL_BYTES),
    });
    return buffer.toString("utf8", 0, length);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Reads the record, if it is a file under `home`. */
export function readSessionRecord(home: string, named: string | undefined): SessionRecord {
  const record: SessionRecord = {};
  if (named === undefined || !fs.existsSync(named)) return record;
  const file = fs.realpathSync(named);
  if (!file.startsWith(path.join(fs.realpathSync(home), "sessions/")) || !fs.statSync(file).isFile()) return record;
  for (const line of readTail(file).split("\n")) {
    const event = parseAgentJson(line);
    const payload = event?.type === "event_msg" ? payloadSchema.safeParse(event.payload).data : undefined;
    if (payload?.type === "token_count") {
      record.usage = payload.info?.total_token_usage ?? record.usage;
      const full = Object.values(payload.rate_limits ?? {}).filter(({ used_percent }) => used_percent >= 100);
      const resetsAt = Math.max(0, ...full.map(({ resets_at = 0 }) => resets_at));
      record.retryAfterMs = resetsAt > 0 ? resetsAt * 1000 - Date.now() : undefined;
    } else if (payload) {
      const code = payload.error.codex_error_info;
      record.status = typeof code === "string" ? STATUSES[code] : Object.values(code)[0]?.http_status_code;
      // The codes that carry a status are those about the connection.
      record.lost = typeof code !== "string";
    }
  }
  return { ...record, file };
}
