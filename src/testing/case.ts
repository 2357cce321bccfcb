// One row of a policy's table, and the context that the auditor would build for it.
import { structuredPatch } from "diff";
import { toOneLine } from "../base/text/escape.js";
import { describeAction } from "../model/actions.js";
import type { Action, Report } from "../model/agent-output.js";
import { listAddedLineNumbers } from "../model/change-lines.js";
import type { Change } from "../model/change.js";
import type { Finding } from "../model/findings.js";
import { DEFAULT_TIMEOUT, type Task } from "../model/task.js";
import { type PolicySet, judgeAction, judgeProposal, judgeResult } from "../policies/judge.js";
import type { ActionContext, Policy } from "../policies/policy.js";

/** A string is a `Bash` command. */
type WrittenAction = string | (Pick<Action, "tool"> & Partial<Action>);

/** Give one of `action`, `proposal` and `changes`. Every other field has a default. */
export interface PolicyCase {
  name?: string;
  /** A tool call, judged at the moment when it is made. */
  action?: WrittenAction;
  /** The actions of a proposal. */
  proposal?: WrittenAction[];
  /** A result: each changed file's new text, or null if it is deleted. */
  changes?: Record<string, string | null>;
  /** The files before the change. */
  before?: Record<string, string>;
  task?: Partial<Task>;
  report?: Partial<Report>;
  approved?: WrittenAction[];
  stage?: ActionContext["stage"];
  checkout?: string;
  touched?: string[];
  alwaysAllow?: string[];
  guarded?: string[];
  /** The findings that must come, in order. Only the fields given are compared. */
  findings?: { [Field in keyof Finding]?: Finding[Field] | RegExp }[];
}

const TASK: Task = {
  id: "task",
  title: "A task",
  needs: [],
  acceptance: [],
  gate: "true",
  mode: "amend",
  attempts: 2,
  timeout: DEFAULT_TIMEOUT,
  items: [],
};

function toAction(written: WrittenAction): Action {
  return typeof written === "string" ? { tool: "Bash", parameters: written } : { parameters: "", ...written };
}

function numberActions(actions: WrittenAction[] = []): Action[] {
  return actions.map((action, index) => ({ sequence: index + 1, ...toAction(action) }));
}

function buildChange(path: string, before: string | undefined, after: string | undefined): Change {
  const { hunks } = structuredPatch(path, path, before ?? "", after ?? "", undefined, undefined, { context: 3 });
  const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`;
  const header = [
    `diff --git a/${path} b/${path}`,
    `--- ${before === undefined ? "/dev/null" : `a/${path}`}`,
    `+++ ${after === undefined ? "/dev/null" : `b/${path}`}`,
  ];
  const body = hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  const marked = (mark: string): string[] => body.flatMap((line) => (line.startsWith(mark) ? line.slice(1) : []));
  return {
    path,
    status: before === undefined ? "added" : after === undefined ? "deleted" : "modified",
    patch: `${[...header, ...body].join("\n")}\n`,
    added: marked("+"),
    removed: marked("-"),
    addedAt: listAddedLineNumbers(body.join("\n")),
  };
}

function judgeChanges(policySet: PolicySet, task: Task, row: PolicyCase): Promise<Finding[]> {
  const before = new Map(Object.entries(row.before ?? {}));
  const after = new Map([...before, ...Object.entries(row.changes ?? {})]);
  const changes = Object.entries(row.changes ?? {})
    .filter(([path, text]) => (text ?? undefined) !== before.get(path))
    .map(([path, text]) => buildChange(path, before.get(path), text ?? undefined));
  const paths = (wanted: Change["status"]): string[] =>
    changes.flatMap(({ path, status }) => (status === wanted ? path : []));
  const report: Report = {
    status: "PASS",
    summary: "",
    files_modified: paths("modified"),
    files_created: paths("added"),
    concerns: [],
    ...row.report,
  };
  const read = (path: string): Promise<string | undefined> => Promise.resolve(after.get(path) ?? undefined);
  return judgeResult(policySet, {
    task,
    report,
    changes,
    approved: numberActions(row.approved),
    touched: row.touched,
    read,
    readBase: (path) => Promise.resolve(before.get(path)),
  });
}

export function collectFindings(policy: Policy, row: PolicyCase): Promise<Finding[]> {
  if ([row.action, row.proposal, row.changes].filter((given) => given !== undefined).length !== 1)
    throw new TypeError("A case needs exactly one of `action`, `proposal` and `changes`.");
  const rulebook = { rules: {}, always_allow: row.alwaysAllow ?? [], guarded: row.guarded ?? [] };
  const policySet = { policies: [policy], rulebook };
  const task = { ...TASK, ...row.task };
  if (row.proposal)
    return judgeProposal(policySet, { task, proposal: { proposed_actions: numberActions(row.proposal) } });
  if (row.action === undefined) return judgeChanges(policySet, task, row);
  const { stage = "execute", checkout } = row;
  return judgeAction(policySet, {
    task,
    action: toAction(row.action),
    stage,
    approved: numberActions(row.approved),
    checkout,
  });
}

export function nameCase({ name, action, proposal, changes }: PolicyCase): string {
  const actions = numberActions(action === undefined ? proposal : [action]).map(describeAction);
  return toOneLine(name ?? ([...actions, ...Object.keys(changes ?? {})].join(", ") || "nothing"), 160);
}
