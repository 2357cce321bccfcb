import crypto from "node:crypto";

export function computeSha256(content: string | Uint8Array): string {
  // The one-shot form is twice as fast on an event, and came with Node 20.12.
  return crypto.hash?.("sha256", content) ?? crypto.createHash("sha256").update(content).digest("hex");
}
