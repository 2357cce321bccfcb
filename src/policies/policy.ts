// The interface of every rule that judges an action or a change, built in or a user's. It is public: it may only grow.
import type { Action, Proposal, Report } from "../model/agent-output.js";
import type { Change } from "../model/change.js";
import type { Severity } from "../model/findings.js";
import type { Task } from "../model/task.js";

/** An objection or a warning. The policy's name becomes its rule. */
export interface PolicyFinding {
  /** What is wrong. Both the agent and people read it. */
  message: string;
  /** What the agent should do instead. It is added to the message that the agent reads. */
  advice?: string;
  /** What a person can do about it. */
  cure?: string;
  /** The default is `deny`. */
  severity?: Severity;
  expected?: string;
  actual?: string;
  /** The `sequence` of the proposed action that it is about. */
  action?: number;
  path?: string;
  line?: number;
}

interface Context {
  task: Task;
  /** The config's `always_allow`. */
  alwaysAllow: readonly string[];
  /** The paths of the plan, the config and the policies. */
  guarded: readonly string[];
}

export interface ProposalContext extends Context {
  proposal: Proposal;
}

export interface ActionContext extends Context {
  action: Action;
  /** `proposal` for an action that is only proposed; otherwise the phase in which the call is being made. */
  stage: "proposal" | "propose" | "execute" | "evidence";
  /** The approved proposal's actions. */
  approved: readonly Action[];
  /** The absolute path of the agent's checkout, for a call that is being made or a proposal that names it. */
  checkout?: string;
}

export interface ResultContext extends Context {
  report: Report;
  changes: Change[];
  approved: readonly Action[];
  /** The paths of the calls that were allowed; undefined when the calls were not audited (`run` and `text`). */
  touched?: readonly string[];
  /** Reads a file of the tree that would land. It gives undefined if there is no such file. */
  read: (path: string) => Promise<string | undefined>;
  /** Reads a file as it was before the change. It gives undefined if there was no such file. */
  readBase: (path: string) => Promise<string | undefined>;
}

type Findings = PolicyFinding[] | undefined | void;

export interface Policy {
  /** The rule that its findings carry. */
  name: string;
  proposal?: (context: ProposalContext) => Findings | Promise<Findings>;
  /** Judges each proposed action, and each call as it is made. */
  action?: (context: ActionContext) => Findings | Promise<Findings>;
  result?: (context: ResultContext) => Findings | Promise<Findings>;
}

/** Adds types to a policy, and nothing else. */
export function definePolicy(policy: Policy): Policy {
  return policy;
}
