import fs from "node:fs";
import path from "node:path";
import { stringify } from "yaml";
import { BadInput, requireDefined } from "../../src/base/errors.js";
import { LIMITS } from "../../src/base/limits.js";
import { formatCount } from "../../src/base/text/clip.js";
import { toOneLine } from "../../src/base/text/escape.js";
import { type Problem, Problems, selectErrors } from "../../src/documents/problems.js";
import { deny } from "../../src/model/findings.js";
import type { Plan } from "../../src/model/task.js";
import { type DraftedPlan, type Waiver, takeDraftedPlan } from "../../src/plan/goals/drafted.js";
import { buildOneTaskPlan } from "../../src/plan/goals/goal.js";
import type { Outcome } from "../../src/protocol/messages.js";
import type { Totals } from "../../src/state/usage.js";
import { openRepository, resolveCommit } from "../git/repository.js";
import { gatherInputs, requireNoErrors } from "../inputs/inputs.js";
import { makeReady } from "../inputs/readiness.js";
import { MemoryBlobs } from "../log/memory-blobs.js";
import { maskDeep } from "../secrets/known.js";
import { openLocalWorkspace } from "../worker/workspace.js";
import { Drafter, type Round } from "./goals/drafter.js";
import { type GateOptions, settleCommands } from "./goals/offer-gate.js";
import { type GoalOptions, readGoal } from "./goals/read-goal.js";
import { ignoreNotice, resolveOption } from "./options.js";
import { savePlan } from "./plan.js";

export interface DraftOptions extends GoalOptions, GateOptions {
  write: string;
  agent?: string;
}

export interface DraftResult {
  view: {
    /** It is null if no round gave a sound plan. */
    file: string | null;
    tasks: Plan["tasks"];
    waivers: Waiver[];
    /** What is still wrong with the plan, or worth a look. */
    problems: string[];
    usage: Totals;
  };
  plan?: Plan;
}

/** A draft, after the plan checker. It has a `plan` if it can be run. */
interface Checked extends Partial<DraftedPlan> {
  plan?: Plan;
  flaws: string[];
}

/** Has an agent write a plan for a goal, sends the plan's problems back to it, and saves the result. */
export async function draftPlan(options: DraftOptions): Promise<DraftResult> {
  const { cwd, write, agent, signal = new AbortController().signal, onNotice: say = ignoreNotice } = options;
  const file = requireNewFile(cwd, write);
  const repository = await openRepository(cwd);
  const base = await resolveCommit(repository.git, "HEAD");
  if (base === undefined) throw new BadInput("This repository has no commit yet. Make one, then draft again.");
  const goal = await readGoal(options, repository);
  const flags = { agent, ...(await settleCommands(options, repository.root)) };
  const place = { root: repository.root, config: resolveOption(cwd, options.config) };

  const whole = { file, text: stringify(buildOneTaskPlan(goal)) };
  const { plan, settings, bundles, problems } = await gatherInputs(whole, {
    ...place,
    flags: { ...flags, allowTbd: true },
  });
  requireNoErrors(selectErrors(problems));
  await makeReady(settings, repository.root, say);
  const workspace = openLocalWorkspace(repository, new MemoryBlobs());
  for (const bundle of bundles) await workspace.blobs.put(bundle);
  const task = { ...requireDefined(plan.tasks[0], "the goal's task"), run: undefined };
  const drafter = new Drafter({ workspace, settings, task, issue: goal.issue, base, signal, say });

  async function check(given: Record<string, unknown>): Promise<Checked> {
    const drafted = takeDraftedPlan(given, { goal, guarded: settings.rulebook.guarded, ...flags });
    if (!Array.isArray(given.tasks) || given.tasks.length === 0) return { flaws: drafted.flaws };
    const read = await gatherInputs({ file, text: drafted.text }, { ...place, flags: {} }).catch(catchProblems);
    const own = read.problems.filter((problem) => path.resolve(problem.file) === file);
    const flaws = [...own.map(({ message }) => message), ...drafted.flaws];
    return { ...drafted, flaws, plan: selectErrors(read.problems).length === 0 ? read.plan : undefined };
  }

  const best = await draftInRounds(drafter, check, say);
  const { text, waivers = [], flaws, notes = [] } = best;
  if (best.plan && text !== undefined) savePlan(cwd, write, text);
  const found = { tasks: best.plan?.tasks ?? [], waivers, problems: [...flaws, ...notes] };
  return { view: { file: best.plan ? file : null, ...found, usage: drafter.usage }, plan: best.plan };
}

/** Finds out now, and not after an agent has worked, that the plan cannot be saved. */
function requireNewFile(cwd: string, name: string): string {
  const file = path.resolve(cwd, name);
  const refuse = (cause: string): never => {
    throw new BadInput(`--write ${name}: ${cause}. Name another file.`);
  };
  if (!fs.statSync(path.dirname(file), { throwIfNoEntry: false })?.isDirectory()) refuse("its folder does not exist");
  if (fs.lstatSync(file, { throwIfNoEntry: false })) refuse("it exists, and is not overwritten");
  if (!/\.ya?ml$/i.test(file)) refuse("a draft is YAML, so the name must end in .yaml");
  return file;
}

function catchProblems(error: unknown): { problems: readonly Problem[]; plan?: Plan } {
  if (error instanceof Problems) return { problems: error.problems };
  throw error;
}

function explainMissingPlan(outcome: Outcome): string[] {
  if (outcome.kind === "failed")
    return outcome.findings.map(({ message, actual = "" }) => `${message} ${actual}`.trim());
  const said = outcome.kind === "report" ? ` It said: ${outcome.report.summary}` : "";
  return [`The draft must end with a plan, and not with a ${outcome.kind}.${said}`];
}

/** Resolves to the first draft without a flaw, or else the last one that can be run, or else the last one. */
async function draftInRounds(
  drafter: Drafter,
  check: (given: Record<string, unknown>) => Promise<Checked>,
  say: (line: string) => void,
): Promise<Checked> {
  let best: Checked = { flaws: [] };
  let next: Omit<Round, "round"> = { feedback: [] };
  for (let round = 1; round <= LIMITS.draftRounds; round++) {
    say(`round ${round}: ${drafter.setup.task.agent} reads the repository and writes a plan`);
    const outcome = maskDeep(await drafter.ask({ round, ...next }));
    const given = outcome.kind === "plan" ? outcome.plan : undefined;
    const checked = given ? await check(given) : { flaws: explainMissingPlan(outcome) };
    if (checked.plan || !best.plan) best = checked;
    const [first] = checked.flaws;
    if (first === undefined) break;
    say(`round ${round}: ${formatCount(checked.flaws.length, "problem")}, the first: ${toOneLine(first, 200)}`);
    next = { last: given ?? next.last, feedback: checked.flaws.slice(0, 50).map((flaw) => deny("protocol", flaw)) };
  }
  return best;
}
