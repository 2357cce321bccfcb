// Runs the agent that drafts a plan. There is no run, so this process answers the agent's calls itself.
import { SOLE_ACCOUNT } from "../../../machines/orchestrator/decide/accounts.js";
import { CannotGoOn } from "../../../src/base/errors.js";
import { FIXED_ANSWER } from "../../../src/briefs/instructions.js";
import { describeAction } from "../../../src/model/actions.js";
import { type Finding, selectObjections } from "../../../src/model/findings.js";
import { type Settings, findAgent } from "../../../src/model/settings.js";
import { type Task, withoutHiddenGate } from "../../../src/model/task.js";
import type { Answer, Call, Outcome, PhaseJob } from "../../../src/protocol/messages.js";
import { NO_USAGE, type Totals, addTotals } from "../../../src/state/usage.js";
import { createAuditorTools } from "../../auditor/auditor.js";
import { createExecutorServices, runPhaseJob } from "../../executor/executor.js";
import type { Workspace } from "../../worker/workspace.js";

export interface DrafterSetup {
  workspace: Workspace;
  settings: Settings;
  /** The goal as a task. */
  task: Task;
  issue?: string;
  base: string;
  signal: AbortSignal;
  say: (line: string) => void;
}

export interface Round {
  round: number;
  /** The agent's last plan, and what was wrong with its last answer. */
  last?: Record<string, unknown>;
  feedback: Finding[];
}

const RUN = "draft";
const ONLY_READ = "Only read the repository's files: nothing is changed or run while a plan is drafted.";

export class Drafter {
  usage: Totals = NO_USAGE;

  constructor(readonly setup: DrafterSetup) {}

  /** Resolves to the agent's answer. After a rate limit, the agent's next account is tried. */
  async ask(round: Round): Promise<Outcome> {
    const { workspace, settings, task, signal } = this.setup;
    const accounts = findAgent(settings, task.agent ?? "")?.accounts.map(({ name }) => name) ?? [];
    for (const account of accounts.length > 0 ? accounts : [SOLE_ACCOUNT]) {
      const job = this.#buildJob(round, account);
      const link = { signal, call: (call: Call) => this.#answer(call), record: () => {} };
      const { outcome } = await runPhaseJob(job, createExecutorServices(workspace, job, link));
      if (outcome.kind === "trouble") throw new CannotGoOn(outcome.message);
      if (outcome.kind === "stopped") throw new CannotGoOn("The draft was interrupted, and no plan was written.");
      if (outcome.kind !== "rate_limit") return outcome;
    }
    throw new CannotGoOn(
      `${task.agent} has met a rate limit, or cannot reach its model. Try later, or pass another --agent.`,
    );
  }

  /** The job has no `setup`, because drafting runs nothing. */
  #buildJob({ round, last, feedback }: Round, account: string): PhaseJob {
    const { settings, task, issue, base } = this.setup;
    return {
      kind: "phase",
      phase: "propose",
      draft: { issue, last },
      run: RUN,
      id: round,
      slot: 0,
      settings,
      task: withoutHiddenGate(task),
      attempt: 1,
      round,
      base,
      work: null,
      unfinished: [],
      account,
      decisions: [],
      assumptions: [],
      upstream: [],
      approved: [],
      feedback,
      skills: [],
    };
  }

  async #answer(call: Call): Promise<Answer> {
    const { workspace, settings, task, say } = this.setup;
    if (call.kind === "usage") {
      const { cost_usd = null, ...tokens } = call.usage;
      this.usage = addTotals(this.usage, { ...tokens, cost_usd, known_cost_usd: cost_usd ?? 0, ms: 0 });
    }
    if (call.kind !== "action") return { allow: true, text: FIXED_ANSWER, stop: false };
    const { action, checkout } = call;
    if (action.tool !== "Read") return { allow: false, text: ONLY_READ, stop: false };
    const request = {
      run: RUN,
      rulebook: settings.rulebook,
      task: withoutHiddenGate(task),
      approved: [],
      action,
      checkout,
    };
    const findings = await createAuditorTools(() => workspace).judgeCall({ ...request, phase: "propose" });
    const [objection] = selectObjections(findings);
    if (objection) say(`denied: ${describeAction(action)}`);
    return { allow: !objection, text: objection?.message ?? "approved", stop: false };
  }
}
