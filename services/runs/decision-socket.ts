// Carries decisions to the process that drives a run, over a Unix socket in the run's folder. The sandbox hides it from
// agents.
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { CannotGoOn, getErrorCode } from "../../src/base/errors.js";
import { LIMITS } from "../../src/base/limits.js";
import type { DecisionReply, PersonDecision } from "../../src/protocol/decision.js";
import { type Submit, answerDecision } from "./answer-decision.js";

const NAME = "decisions.sock";
/** A socket's address holds 104 bytes on macOS and 108 on Linux, and a longer one is cut with no error. */
const LONGEST_ADDRESS = 100;

/**
 * Calls `use` with an address for the folder's socket. If the path is too long, the address goes through a temporary
 * link.
 */
async function withAddress<T>(folder: string, use: (address: string) => Promise<T>): Promise<T> {
  const direct = path.join(folder, NAME);
  if (Buffer.byteLength(direct) <= LONGEST_ADDRESS) return use(direct);
  const temporary = Buffer.byteLength(os.tmpdir()) <= 60 ? os.tmpdir() : "/tmp";
  const detour = fs.mkdtempSync(path.join(temporary, "countersign-"));
  try {
    fs.symlinkSync(folder, path.join(detour, "r"));
    return await use(path.join(detour, "r", NAME));
  } finally {
    fs.rmSync(detour, { recursive: true, force: true });
  }
}

/** Reads the JSON that the other side sends before it closes its end. */
function readMessage(socket: net.Socket): Promise<unknown> {
  return new Promise<string>((resolve, reject) => {
    let text = "";
    socket.setTimeout(LIMITS.decisionMs, () => socket.destroy(new Error("it did not answer in time")));
    socket.setEncoding("utf8").on("data", (chunk: string) => {
      text += chunk;
      if (text.length > 4 * LIMITS.planBytes) socket.destroy(new Error("the message is too long"));
    });
    socket.on("end", () => resolve(text)).on("error", reject);
  }).then((text) => JSON.parse(text) as unknown);
}

/** Takes decisions until the returned function is called. Call it only while holding the run's lock. */
export async function serveDecisions(folder: string, submit: Submit): Promise<() => void> {
  const file = path.join(folder, NAME);
  const server = net.createServer({ allowHalfOpen: true }, (socket) => {
    // A caller that says nothing must not keep the run's process alive.
    socket.unref();
    readMessage(socket)
      .then((message) => answerDecision(message, submit))
      .then(
        (reply) => socket.ref().end(JSON.stringify(reply)),
        () => socket.destroy(),
      );
  });
  fs.rmSync(file, { force: true });
  await withAddress(folder, (address) => once(server.listen(address), "listening"));
  fs.chmodSync(file, 0o600);
  return () => {
    server.close();
    fs.rmSync(file, { force: true });
  };
}

/**
 * Resolves to the owner's reply, or to undefined if nobody listens because the owner is starting or has just stopped.
 */
export async function askOwner(folder: string, decision: PersonDecision): Promise<DecisionReply | undefined> {
  const socket = new net.Socket();
  try {
    await withAddress(folder, (address) => once(socket.connect(address), "connect"));
  } catch (error) {
    if (["ENOENT", "ECONNREFUSED", "EAGAIN"].includes(getErrorCode(error) ?? "")) return undefined;
    throw error;
  }
  try {
    return (await readMessage(socket.end(JSON.stringify(decision)))) as DecisionReply;
  } catch {
    // Sending it again could approve a second launch (I4).
    throw new CannotGoOn(
      "The process that has the run did not answer, so the decision may or may not be recorded. Look with: countersign log",
    );
  }
}
