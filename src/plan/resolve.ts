import { auditsCalls } from "../agents/index.js";
import { some } from "../base/text/clip.js";
import { suggest } from "../base/text/suggest.js";
import { findHarnessName, knownAgents } from "../config/agents.js";
import { warnOfNoBreakSpaces } from "../config/command-spaces.js";
import type { TaskFields, WrittenTask } from "../config/plan-schema.js";
import type { Config } from "../config/schema.js";
import { problemAt } from "../documents/document.js";
import type { Problem } from "../documents/problems.js";
import type { Flags } from "../model/flags.js";
import { DEFAULT_TIMEOUT, type Plan, type Task } from "../model/task.js";
import { onlyAgent } from "./default-agent.js";
import { modelProblems, resolveAssignees } from "./models.js";
import { type TaskOutline, keepOnly } from "./only.js";
import type { ReadPlan } from "./read.js";
import { structureProblems } from "./structure.js";

export interface PlanContext {
  flags: Flags;
  config: Config;
  /** The built-in agents whose program is on the PATH. */
  installed: readonly string[];
  /** The test command that the repository seems to use, for the message about a missing gate. */
  likelyGate?: string;
  /** True when the plan is only being checked, so a task may still lack an agent. */
  agentOptional?: boolean;
}

export interface Resolved {
  plan: Plan;
  /** The default gate, if several tasks share it: it must pass on the base. */
  sharedGate?: string;
  problems: Problem[];
}

/** Applies the defaults: a task's own field wins, then a flag, then the plan's `defaults`, then the config. */
export function resolvePlan(read: ReadPlan, around: PlanContext): Resolved {
  const { plan: written } = read;
  const { flags, config } = around;
  const defaults = layered({ agent: config.agent }, config.defaults, written.defaults, {
    agent: flags.agent,
    gate: flags.gate,
  });
  const outlines = written.tasks.map((task) => outlineOf(task, defaults));
  const only = keepOnly(outlines, read.origins, flags.only ?? (read.pick === undefined ? [] : [read.pick]));
  const toRun = written.tasks.filter((_task, index) => only.tasks[index]?.omitted === undefined);
  const unassigned = toRun.filter((task) => (task.run ?? defaults.run ?? task.agent ?? defaults.agent) === undefined);
  const guess = unassigned.length > 0 ? onlyAgent(written, config, around.installed) : undefined;
  if (guess) defaults.agent = guess.agent;

  const tasks = written.tasks.map((own, index): Task => {
    const task = complete(own, defaults, config);
    const items = read.origins[index]?.items.map(({ id, title, done }) => ({ id, title, done })) ?? [];
    const omitted = only.tasks[index]?.omitted;
    return { ...task, items, ...(omitted && { omitted }) };
  });
  const { agent, model, mode, attempts, timeout } = complete({ id: "repair" }, { ...defaults, run: undefined }, config);
  const plan: Plan = {
    name: written.name,
    decisions: written.decisions ?? [],
    assumptions: written.assumptions ?? [],
    assumed: [
      ...read.assumed,
      ...(guess ? unassigned.map(({ id }) => `${id}: agent ${guess.agent}, ${guess.reason}`) : []),
    ],
    setup: flags.setup ?? written.setup ?? config.setup,
    validation: written.validation ?? config.validation,
    kill_criteria: written.kill_criteria,
    repair: agent === undefined ? undefined : { agent, model, mode, attempts, timeout },
    tasks,
  };
  const sharing = toRun.filter((task) => task.gate === undefined).length;
  const problems = [
    ...read.problems,
    ...only.problems,
    ...warnOfNoBreakSpaces(read.document),
    ...structureProblems(tasks, read.document),
    ...gateProblems(tasks, read, around),
    ...backslashProblems(tasks, read),
    ...agentProblems(plan, read, around),
    ...modelProblems(tasks, read, config),
  ];
  return { plan, sharedGate: sharing > 1 ? defaults.gate : undefined, problems };
}

/** Later layers win, field by field. */
function layered(...layers: (TaskFields | undefined)[]): TaskFields {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}));
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function outlineOf(own: WrittenTask, defaults: TaskFields): TaskOutline {
  const dropped = own.dropped ?? defaults.dropped;
  const omitted = own.done ? "done" : dropped === undefined ? undefined : "dropped";
  return { id: own.id, needs: needsOf(own, defaults), dropped, omitted };
}

function needsOf(own: WrittenTask, defaults: TaskFields): string[] {
  return [...new Set(own.needs ?? defaults.needs?.filter((need) => need !== own.id))];
}

function complete(own: WrittenTask, defaults: TaskFields, config: Config): Task {
  const { agent, model, ladder, ...fields } = layered(defaults, { ...own, done: undefined } as TaskFields);
  const title = fields.title?.trim() ? fields.title : own.id;
  const byAgent = fields.run === undefined;
  const audited = byAgent && auditsCalls(findHarnessName(config, agent));
  return {
    id: own.id,
    ...fields,
    ...(byAgent && resolveAssignees({ agent, model, ladder }, config)),
    title,
    needs: needsOf(own, defaults),
    acceptance: fields.acceptance ?? [],
    gate: fields.gate ?? "",
    // A person's approval covers the proposal and nothing else.
    mode: !audited || fields.mode === "direct" ? "direct" : fields.human_gate ? "strict" : (fields.mode ?? "amend"),
    attempts: fields.attempts ?? Math.max(2, byAgent && ladder ? ladder.length + 1 : 0),
    timeout: fields.timeout ?? DEFAULT_TIMEOUT,
    items: [],
  };
}

/** Reports one problem for all the tasks that lack something, at the line of the first of them. */
function lacking(tasks: readonly Task[], read: ReadPlan, test: (task: Task) => boolean, rest: string): Problem[] {
  const lacks = (task: Task): boolean => task.omitted === undefined && test(task);
  const names = tasks.filter(lacks).map(({ id }) => `"${id}"`);
  if (names.length === 0) return [];
  const subject = names.length === 1 ? `task ${some(names)} has` : `tasks ${some(names)} have`;
  return [problemAt(read.document, ["tasks", tasks.findIndex(lacks)], `${subject} no ${rest}`)];
}

function gateProblems(tasks: readonly Task[], read: ReadPlan, { likelyGate }: PlanContext): Problem[] {
  const hint = likelyGate === undefined ? "" : ` This repository seems to use: --gate "${likelyGate}"`;
  const cure = `Give each a \`gate\`, the command that must pass, or set defaults.gate, or pass --gate COMMAND.${hint}`;
  return lacking(
    tasks,
    read,
    ({ gate }) => gate.replace(/^\s*#.*/gm, "").trim() === "",
    `gate, and a gate is never guessed. ${cure}`,
  );
}

/** A name may hold a backslash, so this is only a warning. */
function backslashProblems(tasks: readonly Task[], read: ReadPlan): Problem[] {
  const index = tasks.findIndex(({ files }) => files?.some((file) => /\w\\\w/.test(file)));
  if (index < 0) return [];
  const message = `task "${tasks[index]?.id}" has a backslash in \`files\`, which separates no folders here. Write paths with /.`;
  return [{ ...problemAt(read.document, ["tasks", index, "files"], message), severity: "warning" }];
}

function agentProblems({ tasks, repair }: Plan, read: ReadPlan, around: PlanContext): Problem[] {
  const known = knownAgents(around.config);
  const problems = lacking(
    tasks,
    read,
    (task) => task.run === undefined && task.agent === undefined,
    "agent, and no single one can be meant. Pass --agent claude, or set `agent` in the config, or give each a `run` command.",
  ).map((problem): Problem => (around.agentOptional ? { ...problem, severity: "warning" } : problem));

  for (const agent of new Set(
    [...tasks.filter(({ omitted }) => omitted === undefined), repair].map((task) => task?.agent),
  )) {
    if (agent === undefined || known.includes(agent)) continue;
    const index = read.plan.tasks.findIndex((task) => task.agent === agent);
    const message = `no agent is called "${agent}". ${suggest(agent, known)} Or define it under \`agents\` in the config.`;
    if (index >= 0) problems.push(problemAt(read.document, ["tasks", index, "agent"], message));
    else if (around.flags.agent === agent) problems.push({ severity: "error", file: "--agent", message });
    else problems.push(problemAt(read.document, ["defaults", "agent"], message));
  }
  for (const [index, task] of read.plan.tasks.entries()) {
    if (task.run === undefined || task.agent === undefined) continue;
    const message = `task "${task.id}" has both \`run\` and \`agent\`. A \`run\` task uses no agent: remove one.`;
    problems.push(problemAt(read.document, ["tasks", index, "agent"], message));
  }
  return problems;
}
