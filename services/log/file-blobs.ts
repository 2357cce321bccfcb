import fs from "node:fs";
import path from "node:path";
import { CannotGoOn } from "../../src/base/errors.js";
import { computeSha256 } from "../../src/base/hash.js";
import { writeDurably } from "../system/durable.js";
import type { Blobs } from "./log.js";

export class FileBlobs implements Blobs {
  constructor(readonly folder: string) {}

  async put(content: string | Uint8Array): Promise<string> {
    const name = computeSha256(content);
    const file = path.join(this.folder, name);
    if (fs.existsSync(file)) return name;
    await fs.promises.mkdir(this.folder, { recursive: true });
    writeDurably(file, content);
    return name;
  }

  async get(name: string): Promise<Buffer> {
    const file = path.join(this.folder, path.basename(name));
    const content = await fs.promises.readFile(file).catch(() => undefined);
    if (content && computeSha256(content) === name) return content;
    throw new CannotGoOn(`The blob ${file} is ${content ? "damaged" : "missing"}. Restore it from a backup.`);
  }
}
