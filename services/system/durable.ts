import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { getErrorCode } from "../../src/base/errors.js";

/** Makes a new or renamed entry of a folder survive a power cut. */
export function syncFolder(folder: string): void {
  const handle = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(handle);
  } finally {
    fs.closeSync(handle);
  }
}

/** Writes a file whole or not at all, and returns once it is on disk. */
export function writeDurably(file: string, content: string | Uint8Array): void {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    const handle = fs.openSync(draft, "wx");
    try {
      fs.writeFileSync(handle, content);
      fs.fdatasyncSync(handle);
    } finally {
      fs.closeSync(handle);
    }
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
  syncFolder(path.dirname(file));
}

function ignoreMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR"].includes(getErrorCode(error) ?? "")) return undefined;
    throw error;
  }
}

export function readIfThere(file: string): string | undefined {
  return ignoreMissing(() => fs.readFileSync(file, "utf8"));
}

export function listIfThere(folder: string): string[] {
  return ignoreMissing(() => fs.readdirSync(folder)) ?? [];
}
