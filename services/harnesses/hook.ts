// Audits the calls of programs that take a hook, through a socket in a private folder and scripts that call it.
// Several programs skip a hook that fails to load, so each hook first sends `hello`, and a phase without that fails.
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import * as z from "zod";
import { quoteForShell } from "../../src/base/text/escape.js";
import { type Action, parseAgentJson } from "../../src/model/agent-output.js";
import { deny } from "../../src/model/findings.js";
import type { Outcome } from "../../src/protocol/messages.js";
import type { Child, Program } from "../process/launch.js";
import { createLineSplitter } from "../process/lines.js";
import { mask } from "../secrets/known.js";
import { auditCall } from "./calls.js";
import { type Refusal, isLongWait, readRetryAfterMs, refusalSchema } from "./failures.js";
import { PhaseOver, type Session } from "./harness.js";
import { COMMAND, LINE } from "./hook-scripts.js";
import type { ToolInput } from "./tool-actions.js";

const messageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("hello"), record: z.string().optional() }),
  z.object({ type: z.literal("response"), refusal: refusalSchema.optional(), lost: z.boolean().optional() }),
  z.object({
    type: z.literal("call"),
    tool: z.string().min(1).max(200),
    input: z.record(z.string(), z.unknown()),
    cwd: z.string().optional(),
  }),
]);

export interface HookSpec {
  actionsOf: (tool: string, input: ToolInput, cwd: string) => Action[];
  /** Runs before each call is judged. */
  onCall?: () => void;
  /** Says why the program's own settings forbid a call, for a program that does not apply them itself. */
  findObjection?: (action: Action) => string | undefined;
}

/** A socket's path has room for about 100 bytes. */
const LONGEST_TEMPORARY_PATH = 60;

/** The agents whose hook this process has seen load. */
const proven = new Set<string>();

export class Hook {
  /** The sandbox can only read this folder. */
  readonly folder: string;
  /** Set once the hook has loaded. `record` is the program's own file about this session. */
  hello?: { record?: string };
  /** The last response of the model's server, if it was a refusal. */
  refusal?: Refusal;
  /** Whether the last request to the model's server got no response at all. */
  lost = false;
  #allowed = 0;
  #ran = 0;
  #end!: (error: unknown) => void;
  readonly #ended = new Promise<never>((_, reject) => (this.#end = reject));

  private constructor(
    readonly session: Session,
    readonly spec: HookSpec,
  ) {
    const top = os.tmpdir().length > LONGEST_TEMPORARY_PATH ? "/tmp" : os.tmpdir();
    this.folder = fs.realpathSync(fs.mkdtempSync(path.join(top, "countersign-hook-")));
    session.defer(() => fs.rmSync(this.folder, { recursive: true, force: true }));
    this.writeFile("line.mjs", LINE);
  }

  /** Runs a phase with a hook. When the hook ends the phase, `run` ends too. */
  static async runWith<T>(session: Session, spec: HookSpec, run: (hook: Hook) => Promise<T>): Promise<T> {
    const hook = new Hook(session, spec);
    const server = net.createServer((socket) => hook.#serve(socket));
    await once(server.listen(path.join(hook.folder, "socket")), "listening");
    session.defer(() => void server.close());
    return Promise.race([run(hook), hook.#ended]);
  }

  writeFile(name: string, text: string): string {
    fs.writeFileSync(path.join(this.folder, name), text);
    return path.join(this.folder, name);
  }

  /**
   * The shell command of a command hook. It turns any failure into a denial, because the program would allow the call.
   */
  buildCommand(): string {
    const words = [process.execPath, this.writeFile("command.mjs", COMMAND)].map(quoteForShell).join(" ");
    return `${words} || { echo "The call was not approved." >&2; exit 2; }`;
  }

  /** Returns the program with access to the hook's files, and to its conversation's folder. */
  grantAccess(program: Program): Program {
    const writable = [this.session.conversation.folder, ...(program.writable ?? [])];
    return { ...program, readable: [this.folder, process.execPath], writable };
  }

  /** Starts the program with the prompt as its whole input. */
  start(program: Program, prompt: string): { child: Child; lines: AsyncIterable<string> } {
    this.hello = undefined;
    const child = this.session.launch(this.grantAccess(program));
    const lines = child.lines();
    child.write(prompt);
    child.closeInput();
    return { child, lines };
  }

  get #agent(): string {
    return JSON.stringify([this.session.agent, this.session.account]);
  }

  /**
   * Checks that the hook loads before an agent's first phase that could do harm, by starting the program harmlessly.
   */
  async prove(harmless: () => Program): Promise<void> {
    if (proven.has(this.#agent)) return;
    const { output } = await this.session.tryOut(this.grantAccess(harmless()), "Answer with the word ok.");
    this.requireLive(output);
  }

  requireLive(output = ""): void {
    if (this.hello) return;
    const said = output.trim() && `\n${output.trim().slice(-1000)}`;
    const message = `The agent ${this.session.brief.task.agent} did not load the hook that audits its calls, so it may not work. Check that it starts and is logged in, that its version is one that docs/reference/agents.md names, and that no administrator's setting turns hooks off.${said}`;
    throw new PhaseOver({ kind: "trouble", message });
  }

  /** Counts a call that the program says it ran. If it ran more calls than were allowed, the hook was bypassed. */
  countCall(what: string): void {
    this.requireLive();
    if (++this.#ran <= this.#allowed) return;
    const details = { expected: "every call audited before it runs", actual: what };
    const outcome: Outcome = { kind: "failed", findings: [deny("protocol", "A call ran without an audit.", details)] };
    throw new PhaseOver(outcome);
  }

  #serve(socket: net.Socket): void {
    socket.on("error", () => {});
    socket.pipe(createLineSplitter(mask)).once("data", (line: string) => {
      this.#answer(line).then((answer) => socket.end(JSON.stringify(answer)), this.#end);
    });
  }

  async #answer(line: string): Promise<{ allow: boolean; reason?: string }> {
    const message = messageSchema.safeParse(parseAgentJson(line)).data;
    if (!message) return { allow: false, reason: "The call could not be read. If it is very large, split it." };
    if (message.type === "hello") {
      this.hello = message;
      proven.add(this.#agent);
    } else if (message.type === "response") {
      [this.refusal, this.lost] = [message.refusal, message.lost ?? false];
      const wait = message.refusal?.status === 429 ? readRetryAfterMs(message.refusal) : undefined;
      if (isLongWait(wait)) throw new PhaseOver({ kind: "rate_limit", retry_after_ms: wait });
    } else {
      this.spec.onCall?.();
      const actions = this.spec.actionsOf(message.tool, message.input, message.cwd ?? this.session.cwd);
      const objection = actions.map((action) => this.spec.findObjection?.(action)).find(Boolean);
      if (objection) return { allow: false, reason: objection };
      const { allow, text } = await auditCall(this.session, actions);
      if (allow) this.#allowed++;
      return { allow, reason: text };
    }
    return { allow: true };
  }
}
