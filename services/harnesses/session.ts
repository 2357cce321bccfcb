// One phase of one agent, as its harness sees it: the program's process and the connection to the orchestrator.
import fs from "node:fs";
import { findAgentSpec } from "../../src/agents/index.js";
import { LIMITS } from "../../src/base/limits.js";
import type { BriefExtras } from "../../src/briefs/brief.js";
import type { Brief } from "../../src/briefs/facts.js";
import type { Action, Usage } from "../../src/model/agent-output.js";
import { deny } from "../../src/model/findings.js";
import type { Agent } from "../../src/model/settings.js";
import type { Answer } from "../../src/protocol/messages.js";
import { type Child, type LaunchOptions, type ProcessResult, type Program, launch } from "../process/launch.js";
import { listLoginPaths } from "../sandbox/logins.js";
import type { Link } from "../worker/worker.js";
import { PhaseOver, type Session } from "./harness.js";
import { locateAction } from "./paths.js";

/** What a phase needs from the worker around it. */
export interface SessionPorts {
  extras: Omit<BriefExtras, "closing">;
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
}

export class AgentSession implements Session {
  readonly agent: Agent;
  readonly account?: string;
  readonly brief: Brief;
  readonly cwd: string;
  readonly tree: string;
  readonly env: Session["env"];
  readonly loginFolder: string;
  /** The model that answered, if the program named it. */
  model?: string;
  /** Whether any usage was reported. */
  counted = false;
  #child?: Child;
  #questions = 0;
  readonly #gone = new AbortController();
  readonly #variables: Record<string, string>;
  readonly #logins: string[];
  readonly #deferred: Parameters<Session["defer"]>[0][] = [];
  /** Calls that were allowed but held back, so that the agent first reads a person's message. */
  readonly #heldBack = new Set<string>();

  constructor(
    { agent, account, variables, brief }: SessionInputs,
    readonly launchOptions: LaunchOptions,
    readonly ports: SessionPorts,
  ) {
    this.agent = agent;
    this.account = agent.accounts.length > 0 ? account : undefined;
    this.brief = brief;
    this.cwd = launchOptions.cwd;
    this.tree = launchOptions.tree;
    this.env = { ...process.env, ...variables };
    this.#variables = variables;
    this.#logins = listLoginPaths(agent.harness, variables);
    this.loginFolder = this.#logins[0] ?? "";
    // The program could not create its login folders from inside the sandbox.
    for (const folder of this.#logins.filter((one) => !one.endsWith(".json"))) {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    }
  }

  /** This signal is aborted when the program has ended, and so can no longer receive the answer to a call. */
  get gone(): AbortSignal {
    return this.#gone.signal;
  }

  #start(program: Program, options = this.launchOptions): Child {
    const writable = [...this.#logins, ...(program.writable ?? [])];
    return launch({ ...program, env: { ...this.#variables, ...program.env }, writable }, options);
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
