// Large content crosses the object store in pieces, so that no transfer outlasts a timeout or holds up a heartbeat.
import type { Blobs } from "./log.js";

export const PIECE_BYTES = 4 << 20;

/** The names of the blobs that some content was cut into. */
export type Pieces = readonly string[];

export async function putInPieces(blobs: Blobs, content: Buffer): Promise<string[]> {
  const names: string[] = [];
  for (let start = 0; start < content.length; start += PIECE_BYTES)
    names.push(await blobs.put(content.subarray(start, start + PIECE_BYTES)));
  return names;
}

export async function getPieces(blobs: Blobs, pieces: Pieces): Promise<Buffer> {
  const parts: Buffer[] = [];
  for (const name of pieces) parts.push(await blobs.get(name));
  return Buffer.concat(parts);
}
