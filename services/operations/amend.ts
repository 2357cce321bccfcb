import path from "node:path";
import { formatProblem } from "../../src/documents/problems.js";
import { findAgent } from "../../src/model/settings.js";
import type { Plan } from "../../src/model/task.js";
import { formatCommand } from "../../src/projections/next-steps.js";
import { comparePlans } from "../../src/state/amendment.js";
import type { RunState } from "../../src/state/state.js";
import { openRepository } from "../git/repository.js";
import { readPlanSource } from "../inputs/plan-files.js";
import { describePinnedSource, readAsRunDoes } from "../inputs/plan-place.js";
import { rereadInputs } from "../inputs/reread.js";
import { FileBlobs } from "../log/file-blobs.js";
import {
  type DecisionTarget,
  type RecordedDecision,
  describeDecision,
  openForDecision,
} from "./decisions/record-decision.js";
import { identifyPerson, sendDecision } from "./decisions/send-decision.js";
import { type RunOptions, ignoreNotice } from "./options.js";
import { findLatestRunOfPlan } from "./running/earlier-run.js";

export interface AmendOptions extends RunOptions {
  plan: string;
  dryRun?: boolean;
}

export interface AmendResult {
  view: ReturnType<typeof comparePlans>;
  /** The run's state before the amendment. */
  before: RunState;
  plan: Plan;
  /** A dry run records nothing. */
  recorded?: RecordedDecision;
}

/** Opens the plan file's own run if it has one, because the latest run may belong to another plan. */
async function openRunOfPlan(cwd: string, file: string): Promise<DecisionTarget | undefined> {
  const repository = await openRepository(cwd);
  const own = await findLatestRunOfPlan(repository, file);
  return own && { repository, ...own, by: await identifyPerson(repository) };
}

/** Compares a plan with the run's, and applies the differences. */
export async function amendRun(options: AmendOptions): Promise<AmendResult> {
  const { cwd, onNotice: say = ignoreNotice } = options;
  const saved = readPlanSource(path.resolve(cwd, options.plan));
  const own = options.run === undefined ? await openRunOfPlan(cwd, saved.file) : undefined;
  const { repository, files, state, by } = own ?? (await openForDecision(options));
  const text = readAsRunDoes(state, saved);
  const { plan, format, problems } = await rereadInputs(state, { root: repository.root, files, source: text });
  for (const warning of problems) say(formatProblem(warning));
  for (const agent of new Set(plan.tasks.flatMap((task) => task.agent ?? []))) {
    if (findAgent(state.settings, agent)) continue;
    say(
      `warning: the run's config has no agent "${agent}" yet. Go on with: ${formatCommand(state, "resume")} --reload`,
    );
  }

  const differences = comparePlans(state.written, plan);
  if (options.dryRun) return { view: differences, before: state, plan };
  await new FileBlobs(files.blobs).put(text.text);
  const source = describePinnedSource(text, format, repository.root);
  const { events, live } = await sendDecision(files, {
    kind: "amend",
    by,
    source,
    plan,
    was: state.started.source.blob,
  });
  const recorded = describeDecision(files, { events: events.filter(({ type }) => type !== "plan.amended"), live });
  return { view: { ...recorded.view, ...differences }, before: state, plan, recorded };
}
