// One phase of one agent, as its harness sees it: the program's process and the connection to the orchestrator.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { findAgentSpec } from "../../src/agents/index.js";
import { CLOUD_FOLDERS, type Cloud } from "../../src/agents/spec.js";
import { LIMITS } from "../../src/base/limits.js";
import type { BriefExtras } from "../../src/briefs/brief.js";
import type { Brief } from "../../src/briefs/facts.js";
import type { Action, Usage } from "../../src/model/agent-output.js";
import { deny } from "../../src/model/findings.js";
import type { Agent, Settings } from "../../src/model/settings.js";
import type { Answer } from "../../src/protocol/messages.js";
import { findSecrets } from "../../src/secrets/recognize.js";
import type { Checkout } from "../checkouts/checkout.js";
import { type Child, type LaunchOptions, type ProcessResult, type Program, launch } from "../process/launch.js";
import type { Sandbox } from "../sandbox/layout.js";
import { listLoginPaths } from "../sandbox/logins.js";
import { knownSecrets } from "../secrets/known.js";
import { isWithin, resolveLinks } from "../system/paths.js";
import type { Link } from "../worker/worker.js";
import type { Guidance } from "./guidance.js";
import { type Harness, PhaseOver, type Session } from "./harness.js";
import { isLibraryPath, isScratchPath } from "./outside-paths.js";
import { locateAction } from "./paths.js";

/** What a phase needs from the worker around it. */
export interface SessionPorts {
  extras: Omit<BriefExtras, "closing" | "told" | keyof Guidance>;
  guidance: Guidance;
  checkout: Pick<Checkout, "folder" | "caches" | "repository">;
  call: Link["call"];
  /** Answers a question from the plan, if it can. */
  answer?: (question: string, until: AbortSignal) => Promise<string | undefined>;
}

interface SessionInputs {
  agent: Agent;
  account: string;
  /** The environment variables of the agent and its account. */
  variables: Record<string, string>;
  brief: Brief;
  harness: Harness;
  conversation: Session["conversation"];
  config: Settings;
}

/** The time that a new file gets can lag behind the clock by about this much. */
const FILE_CLOCK_LAG_MS = 20;

export class AgentSession implements Session {
  readonly agent: Agent;
  readonly account?: string;
  readonly brief: Brief;
  readonly cwd: string;
  readonly tree: string;
  readonly sandbox?: Sandbox;
  readonly loginFolder: string;
  readonly settings: Session["settings"];
  readonly conversation: Session["conversation"];
  readonly caches: string;
  readonly writable: readonly string[];
  readonly startedAt = Date.now() - FILE_CLOCK_LAG_MS;
  env: Session["env"];
  /** The model that answered, if the program named it. */
  model?: string;
  /** Whether any usage was reported. */
  counted = false;
  /** Whether any call was audited. */
  acted = false;
  #child?: Child;
  #questions = 0;
  readonly #gone = new AbortController();
  #variables: Record<string, string>;
  readonly #logins: string[];
  readonly #readable: string[];
  readonly #libraries: string[];
  readonly #harness: Harness;
  readonly #deferred: Parameters<Session["defer"]>[0][] = [];
  /** Calls that were allowed but held back, so that the agent first reads a person's message. */
  readonly #heldBack = new Set<string>();

  constructor(
    { agent, account, variables, brief, harness, conversation, config }: SessionInputs,
    readonly launchOptions: LaunchOptions,
    readonly ports: SessionPorts,
  ) {
    this.agent = agent;
    this.account = agent.accounts.length > 0 ? account : undefined;
    this.brief = brief;
    this.cwd = launchOptions.cwd;
    this.tree = launchOptions.tree;
    this.sandbox = launchOptions.sandbox;
    this.settings = ports.guidance.settings;
    this.conversation = conversation;
    this.caches = ports.checkout.caches;
    this.writable = config.writable;
    this.#harness = harness;
    this.#libraries = [
      this.caches,
      ...(config.link ?? []).map((name) => path.join(ports.checkout.repository.root, name)),
    ];
    this.env = { ...process.env, ...variables };
    this.#variables = variables;
    this.#logins = listLoginPaths(agent.harness, variables);
    this.loginFolder = this.#logins[0] ?? "";
    // The program may write its login folders, but not the settings in them. A link from there opens nothing else.
    this.#readable = this.settings
      .flatMap(({ file }) => resolveLinks(file) ?? [])
      .filter((file) => this.#logins.some((folder) => isWithin(resolveLinks(folder) ?? folder, file)));
    // The program could not create its login folders from inside the sandbox.
    for (const folder of this.#logins.filter((one) => !one.endsWith(".json"))) {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    }
  }

  /** This signal is aborted when the program has ended, and so can no longer receive the answer to a call. */
  get gone(): AbortSignal {
    return this.#gone.signal;
  }

  addVariables(variables: Record<string, string>): void {
    knownSecrets.add(findSecrets(variables));
    this.#variables = { ...variables, ...this.#variables };
    this.env = { ...process.env, ...this.#variables };
  }

  useClouds(clouds: readonly Cloud[]): void {
    this.#readable.push(...clouds.map((cloud) => path.join(os.homedir(), CLOUD_FOLDERS[cloud])));
  }

  classifyOutside(file: string): Action["outside"] {
    if (this.#harness.isOwnOutput?.(this, file) || isLibraryPath(file, this.#libraries)) return "readable";
    return isScratchPath(this, file, this.startedAt) ? "scratch" : undefined;
  }

  #start(program: Program, options = this.launchOptions): Child {
    const writable = [...this.#logins, ...(program.writable ?? [])];
    const readable = [...this.#readable, ...(program.readable ?? [])];
    return launch({ ...program, env: { ...this.#variables, ...program.env }, writable, readable }, options);
  }

  launch(program: Program): Child {
    this.#child = this.#start(program);
    void this.#child.ended.catch(() => {}).then(() => this.#gone.abort());
    return this.#child;
  }

  tryOut(program: Program, input: string): Promise<ProcessResult> {
    // A trial is not the agent's work, so it stays out of the transcript.
    const trial = this.#start(program, { ...this.launchOptions, onOutput: undefined });
    trial.write(input);
    trial.closeInput();
    return trial.ended;
  }

  defer(action: () => Promise<void> | void): void {
    this.#deferred.push(action);
  }

  async audit(action: Action): Promise<Answer> {
    this.acted = true;
    const located = locateAction(this, action);
    const call = JSON.stringify([located.tool, located.file_path, located.parameters]);
    if (this.#heldBack.delete(call)) return { allow: true, text: "approved", stop: false };
    const answer = await this.ports.call({ kind: "action", action: located, checkout: this.cwd }, this.gone);
    if (answer.stop) throw new PhaseOver({ kind: "stopped" });
    if (!answer.told || !answer.allow || findAgentSpec(this.agent.harness)?.readsApprovals) return answer;
    // These programs show their model a reason only when a call is denied.
    this.#heldBack.add(call);
    const text = `${answer.text}\nThis call has not run yet, so that you read that first. Make it again if you still want it.`;
    return { ...answer, allow: false, text };
  }

  async ask(text: string): Promise<string> {
    if (++this.#questions > LIMITS.questionsPerPhase) {
      const message = `The agent asked more than ${LIMITS.questionsPerPhase} questions in one phase.`;
      throw new PhaseOver({ kind: "failed", findings: [deny("protocol", message)] });
    }
    const answer = await this.ports.answer?.(text, this.gone);
    return (await this.ports.call({ kind: "question", text, answer }, this.gone)).text;
  }

  async recordUsage(usage: Usage): Promise<void> {
    this.counted = true;
    // This call fails only when the job was taken from this worker, which ends the phase anyway.
    await this.ports.call({ kind: "usage", usage, model: this.model }).catch(() => {});
  }

  recordModel(model: string): void {
    this.model = model.slice(0, 200);
  }

  /** Ends the program, if one was started, and does all that was deferred. */
  async close(graceMs: number): Promise<ProcessResult | undefined> {
    this.#child?.closeInput();
    try {
      return await this.#child?.stop(graceMs);
    } finally {
      await this.#unwind();
    }
  }

  async #unwind(): Promise<void> {
    try {
      await this.#deferred.pop()?.();
    } finally {
      if (this.#deferred.length > 0) await this.#unwind();
    }
  }
}
