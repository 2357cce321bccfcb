import { auditsCalls } from "../agents/index.js";
import { listSome } from "../base/text/clip.js";
import { suggest } from "../base/text/suggest.js";
import { findHarnessName, listKnownAgents } from "../config/agents.js";
import { warnOfNoBreakSpaces } from "../config/command-spaces.js";
import type { TaskFields, WrittenTask } from "../config/plan-schema.js";
import type { Config } from "../config/schema.js";
import { createProblem } from "../documents/document.js";
import type { Problem } from "../documents/problems.js";
import type { Flags } from "../model/flags.js";
import { DEFAULT_TIMEOUT, type Plan, type Task } from "../model/task.js";
import { findOnlyAgent } from "./default-agent.js";
import { checkModels, resolveAssignees } from "./models.js";
import { type TaskOutline, keepOnly } from "./only.js";
import type { ReadPlan } from "./read.js";
import { checkStructure } from "./structure.js";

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
  const defaults = mergeLayers({ agent: config.agent }, config.defaults, written.defaults, {
    agent: flags.agent,
    gate: flags.gate,
  });
  const outlines = written.tasks.map((task) => buildOutline(task, defaults));
  const only = keepOnly(outlines, read.origins, flags.only ?? (read.pick === undefined ? [] : [read.pick]));
  const toRun = written.tasks.filter((_task, index) => only.tasks[index]?.omitted === undefined);
  const unassigned = toRun.filter((task) => (task.run ?? defaults.run ?? task.agent ?? defaults.agent) === undefined);
  const guess = unassigned.length > 0 ? findOnlyAgent(written, config, around.installed) : undefined;
  if (guess) defaults.agent = guess.agent;

  const tasks = written.tasks.map((own, index): Task => {
    const task = complete(own, defaults, config);
    const items = read.origins[index]?.items.map(({ id, title, done }) => ({ id, title, done })) ?? [];
    const omitted = only.tasks[index]?.omitted;
    return { ...task, items, ...(omitted && { omitted }) };
  });
  const { agent, model, mode, attempts, timeout } = complete({ id: "repair" }, { ...defaults, run: undefined }, config);
  const knownFailures = [...new Set([...(config.known_failures ?? []), ...(written.known_failures ?? [])])];
  const plan: Plan = {
    name: written.name,
    issue: written.issue,
    decisions: written.decisions ?? [],
    assumptions: written.assumptions ?? [],
    assumed: [
      ...read.assumed,
      ...(guess ? unassigned.map(({ id }) => `${id}: agent ${guess.agent}, ${guess.reason}`) : []),
    ],
    setup: flags.setup ?? written.setup ?? config.setup,
    validation: written.validation ?? config.validation,
    kill_criteria: written.kill_criteria,
    known_failures: knownFailures.length > 0 ? knownFailures : undefined,
    repair: agent === undefined ? undefined : { agent, model, mode, attempts, timeout },
    tasks,
  };
  const sharing = toRun.filter((task) => task.gate === undefined).length;
  const problems = [
    ...read.problems,
    ...only.problems,
    ...warnOfNoBreakSpaces(read.document),
    ...checkStructure(tasks, read.document),
    ...checkGates(tasks, read, around),
    ...checkBackslashes(tasks, read),
    ...checkAgents(plan, read, around),
    ...checkModels(tasks, read, config),
  ];
  return { plan, sharedGate: sharing > 1 ? defaults.gate : undefined, problems };
}

/** Later layers win, field by field. */
function mergeLayers(...layers: (TaskFields | undefined)[]): TaskFields {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}));
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function buildOutline(own: WrittenTask, defaults: TaskFields): TaskOutline {
  const dropped = own.dropped ?? defaults.dropped;
  const omitted = own.done ? "done" : dropped === undefined ? undefined : "dropped";
  return { id: own.id, needs: listNeeds(own, defaults), dropped, omitted };
}

function listNeeds(own: WrittenTask, defaults: TaskFields): string[] {
  return [...new Set(own.needs ?? defaults.needs?.filter((need) => need !== own.id))];
}

function complete(own: WrittenTask, defaults: TaskFields, config: Config): Task {
  const { agent, model, ladder, ...fields } = mergeLayers(defaults, { ...own, done: undefined } as TaskFields);
  const title = fields.title?.trim() ? fields.title : own.id;
  const byAgent = fields.run === undefined;
  const audited = byAgent && auditsCalls(findHarnessName(config, agent));
  return {
    id: own.id,
    ...fields,
    ...(byAgent && resolveAssignees({ agent, model, ladder }, config)),
    title,
    needs: listNeeds(own, defaults),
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
function reportLacking(tasks: readonly Task[], read: ReadPlan, test: (task: Task) => boolean, rest: string): Problem[] {
  const lacks = (task: Task): boolean => task.omitted === undefined && test(task);
  const names = tasks.filter(lacks).map(({ id }) => `"${id}"`);
  if (names.length === 0) return [];
  const subject = names.length === 1 ? `task ${listSome(names)} has` : `tasks ${listSome(names)} have`;
  return [createProblem(read.document, ["tasks", tasks.findIndex(lacks)], `${subject} no ${rest}`)];
}

function checkGates(tasks: readonly Task[], read: ReadPlan, { likelyGate }: PlanContext): Problem[] {
  const hint = likelyGate === undefined ? "" : ` This repository seems to use: --gate "${likelyGate}"`;
  const cure = `Give each a \`gate\`, the command that must pass, or set defaults.gate, or pass --gate COMMAND.${hint}`;
  return reportLacking(
    tasks,
    read,
    ({ gate }) => gate.replace(/^\s*#.*/gm, "").trim() === "",
    `gate, and a gate is never guessed. ${cure}`,
  );
}

/** A name may hold a backslash, so this is only a warning. */
function checkBackslashes(tasks: readonly Task[], read: ReadPlan): Problem[] {
  const index = tasks.findIndex(({ files }) => files?.some((file) => /\w\\\w/.test(file)));
  if (index < 0) return [];
  const message = `task "${tasks[index]?.id}" has a backslash in \`files\`, which separates no folders here. Write paths with /.`;
  return [{ ...createProblem(read.document, ["tasks", index, "files"], message), severity: "warning" }];
}

function checkAgents({ tasks, repair }: Plan, read: ReadPlan, around: PlanContext): Problem[] {
  const known = listKnownAgents(around.config);
  const problems = reportLacking(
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
    if (index >= 0) problems.push(createProblem(read.document, ["tasks", index, "agent"], message));
    else if (around.flags.agent === agent) problems.push({ severity: "error", file: "--agent", message });
    else problems.push(createProblem(read.document, ["defaults", "agent"], message));
  }
  for (const [index, task] of read.plan.tasks.entries()) {
    if (task.run === undefined || task.agent === undefined) continue;
    const message = `task "${task.id}" has both \`run\` and \`agent\`. A \`run\` task uses no agent: remove one.`;
    problems.push(createProblem(read.document, ["tasks", index, "agent"], message));
  }
  return problems;
}
