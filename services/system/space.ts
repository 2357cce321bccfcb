import fs from "node:fs";
import { CannotGoOn } from "../../src/base/errors.js";

const FULL_BYTES = 64 * 1024;
/**
 * A disk with less free space than this counts as full, because a program that ran out of space may have removed what
 * it had written.
 */
const NEARLY_FULL_BYTES = 256 * 2 ** 20;

/** The bytes that can still be written on a folder's disk; Infinity if it does not say. */
export function measureFreeBytes(folder: string): number {
  try {
    const { bavail, bfree, bsize, blocks, files, ffree } = fs.statfsSync(folder);
    if (files > 0 && ffree === 0) return 0;
    return blocks === 0 ? Infinity : (process.getuid?.() === 0 ? bfree : bavail) * bsize;
  } catch {
    return Infinity;
  }
}

/**
 * Throws if a process that worked in this folder ran out of disk space, so that this does not count as a failed
 * attempt.
 */
export function requireSpace(folder: string, failure = ""): void {
  const free = measureFreeBytes(folder);
  if (free < FULL_BYTES || (free < NEARLY_FULL_BYTES && /No space left on device|ENOSPC/i.test(failure)))
    throw new CannotGoOn(
      `The disk that holds ${folder} is full. Free some space, as with countersign clean, then resume.`,
    );
}
