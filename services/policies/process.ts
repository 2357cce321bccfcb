// One process that runs a user's policy, as the auditor sees it.
import type { Socket } from "node:net";
import os from "node:os";
import { type Subprocess, execaNode } from "execa";
import { describeError } from "../../src/base/errors.js";
import { LIMITS } from "../../src/base/limits.js";
import { PolicyTimeout } from "../../src/policies/judge.js";
import { setAwakeTimeout } from "../process/awake-timeout.js";
import { locateInPackage } from "../system/installed.js";
import type { FromHost, Readers, Request, ToHost } from "./protocol.js";

const HOST = locateInPackage("dist/services/policies/host.js");
const LAST_WORDS_CHARS = 500;
const NO_ANSWER = `no answer in ${LIMITS.policyMs / 1000} s`;

interface Pending {
  resolve: (value: unknown) => void;
  reject: (error: Error) => void;
  readers: Partial<Readers>;
}

/**
 * A process that runs a policy. Any failure ends it, so that nothing left over from one request can answer the next.
 */
export class PolicyProcess {
  alive = true;
  readonly #child: Subprocess;
  #pending?: Pending;
  #lastWords = "";

  constructor() {
    const child = execaNode(HOST, [String(process.pid)], {
      cwd: os.tmpdir(),
      nodeOptions: [],
      detached: true,
      stdio: ["ignore", "ignore", "pipe"],
      buffer: false,
      reject: false,
    });
    this.#child = child;
    child.stderr?.on("data", (chunk) => (this.#lastWords = `${this.#lastWords}${chunk}`.slice(-LAST_WORDS_CHARS)));
    child.on("message", (message: FromHost | null) => message && this.#handleMessage(message));
    child.on("error", (error) => this.#fail(describeError(error)));
    child.on("exit", () => this.stop());
    child.on("close", (code, signal) =>
      this.#fail(`its process ended (${signal ?? `exit ${code}`}) with no answer. ${this.#lastWords}`.trim()),
    );
    // A request's timer keeps this process alive for as long as it needs the child.
    for (const handle of [child, child.channel, child.stderr as Socket | null]) handle?.unref();
  }

  ask(request: Request, readers: Pending["readers"] = {}): Promise<unknown> {
    const cancel = setAwakeTimeout(LIMITS.policyMs, () => this.#fail(NO_ANSWER, PolicyTimeout));
    return new Promise((resolve, reject) => {
      this.#pending = { resolve, reject, readers };
      this.#send(request);
    }).finally(() => {
      cancel();
      this.#pending = undefined;
    });
  }

  /** Ends the process, and whatever the policy started. */
  stop(): void {
    if (!this.alive) return;
    this.alive = false;
    try {
      if (this.#child.pid !== undefined) process.kill(-this.#child.pid, "SIGKILL");
    } catch {
      // The whole group has ended already.
    }
  }

  #send(message: ToHost): void {
    // A closed channel is reported by "close", which knows the cause.
    this.#child.send(message, () => {});
  }

  #handleMessage(message: FromHost): void {
    if (message.type === "answer") this.#pending?.resolve(message.value);
    if (message.type === "failure") this.#fail(message.message);
    if (message.type !== "read") return;
    this.#pending?.readers[message.reader]?.(message.path).then(
      (text) => this.#send({ type: "file", id: message.id, text }),
      (error: unknown) => this.#fail(`could not read ${message.path}: ${describeError(error)}`),
    );
  }

  #fail(message: string, Failure: new (message: string) => Error = Error): void {
    this.stop();
    this.#pending?.reject(new Failure(message));
  }
}
