// Reads objects through one long-lived `git cat-file`, because starting git costs a hundred times as much as reading an
// object.
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Socket } from "node:net";
import { CannotGoOn } from "../../src/base/errors.js";

export interface GitObject {
  type: string;
  content: Buffer;
}

interface Request {
  name: string;
  resolve(object: GitObject | undefined): void;
  reject(error: Error): void;
}

const IDLE_MS = 5000;

/** Keeps git running for as long as requests keep coming. An idle reader never keeps this process alive. */
export class ObjectReader {
  /** True once the reader takes no more requests. */
  closed = false;
  readonly #requests: Request[] = [];
  #chunks: Buffer[] = [];
  #length = 0;
  /** The bytes that the first request's answer needs, as far as that is known. */
  #needed = 1;
  readonly #timer: NodeJS.Timeout;

  /** `child` runs `git cat-file --batch -z`. */
  constructor(
    readonly child: ChildProcessWithoutNullStreams,
    timeoutMs: number,
  ) {
    let complaint = "";
    const fail = (cause: string): void => {
      this.closed = true;
      for (const request of this.#requests.splice(0)) request.reject(new CannotGoOn(`git cat-file failed: ${cause}`));
    };
    child.stdin.on("error", () => {});
    child.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    child.stderr.on("data", (chunk: Buffer) => (complaint = `${complaint}${chunk.toString()}`.slice(-2000)));
    child.on("error", ({ message }) => fail(message));
    child.on("close", (exit, signal) => fail(complaint.trim() || `it ended with ${signal ?? exit}`));
    this.#timer = setTimeout(() => {
      this.closed = true;
      child.stdin.end();
      if (this.#requests.length > 0) setTimeout(() => child.kill(), timeoutMs).unref();
    }, IDLE_MS).unref();
  }

  /** Reads an object by its id or as `TREE:PATH`. Resolves to undefined if there is no such object. */
  read(name: string): Promise<GitObject | undefined> {
    if (name.includes("\0")) return Promise.resolve(undefined);
    return new Promise((resolve, reject) => {
      if (this.#requests.push({ name, resolve, reject }) === 1) this.#setKeepAlive("ref");
      this.#timer.refresh();
      this.child.stdin.write(`${name}\0`);
    });
  }

  #setKeepAlive(how: "ref" | "unref"): void {
    const { child } = this;
    for (const handle of [child, child.stdin as Socket, child.stdout as Socket, child.stderr as Socket]) handle[how]();
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    if ((this.#length += chunk.length) < this.#needed) return;
    let bytes = Buffer.concat(this.#chunks);
    for (let request; (request = this.#requests[0]); this.#requests.shift()) {
      const { length, object } = parseAnswer(bytes, request.name);
      this.#needed = length;
      if (length > bytes.length) break;
      request.resolve(object);
      bytes = bytes.subarray(length);
      this.#needed = 1;
    }
    [this.#chunks, this.#length] = [[bytes], bytes.length];
    if (this.#requests.length === 0) this.#setKeepAlive("unref");
  }
}

/** Parses the answer at the start of `bytes`. The answer is complete only if there are at least `length` bytes. */
function parseAnswer(bytes: Buffer, name: string): { length: number; object?: GitObject } {
  const start = bytes.indexOf(10) + 1;
  if (start === 0) return { length: bytes.length + 1 };
  const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)\n/.exec(bytes.toString("latin1", 0, start)) ?? [];
  if (type !== undefined) {
    return { length: start + Number(size) + 1, object: { type, content: bytes.subarray(start, start + Number(size)) } };
  }
  // "ID submodule" is how newer gits answer for one. Any other refusal repeats the name, which may hold newlines.
  const named = !/^[0-9a-f]+ submodule\n/.test(bytes.toString("latin1", 0, start));
  return { length: bytes.indexOf(10, named ? Buffer.byteLength(name) : 0) + 1 || bytes.length + 1 };
}
