import path from "node:path";
import { BadInput } from "../../src/base/errors.js";
import { formatCount } from "../../src/base/text/clip.js";
import { formatProblem } from "../../src/documents/problems.js";
import { type Flags, flagsSchema } from "../../src/model/flags.js";
import { nameRunBranch } from "../../src/model/refs.js";
import type { Plan } from "../../src/model/task.js";
import { type Repository, openRepository } from "../git/repository.js";
import { gatherInputs, requireNoErrors } from "../inputs/inputs.js";
import { type PlanSource, readPlanSource } from "../inputs/plan-files.js";
import { createStartCursor } from "../log/read.js";
import { type RunFiles, RunStore } from "../log/store.js";
import { createRun } from "../runs/create.js";
import { checkLedgerFile } from "../runs/derived-files.js";
import { ignoreNotice, resolveOption } from "./options.js";
import { checkApprovals, decideInAdvance } from "./running/approvals.js";
import {
  type DriveOptions,
  type DrivenRun,
  createEventFeed,
  driveUntilStopped,
  requireCluster,
} from "./running/drive.js";
import { findEarlierRun, listIgnoredFlags } from "./running/earlier-run.js";
import { widenRun } from "./running/widen-run.js";

export interface RunPlanOptions extends DriveOptions, Flags {
  plan: string;
  id?: string;
  base?: string;
  config?: string;
  allowRed?: boolean;
  new?: boolean;
  approve?: string[];
  /**
   * Asks a person whether to start, if the config's `involve` calls for that. It resolves to undefined if nobody can
   * be asked.
   */
  confirmStart?: (plan: Plan) => Promise<boolean | undefined>;
}

interface SourceOptions extends Omit<RunPlanOptions, "plan"> {
  /** Is called once a new run has its first event. */
  onCreated?: () => void;
}

/** Runs a plan, or resumes the run that the plan file has already, until it ends or waits. */
export async function runPlan(options: RunPlanOptions): Promise<DrivenRun> {
  const source = readPlanSource(path.resolve(options.cwd, options.plan));
  return runPlanSource(options, await openRepository(options.cwd), source);
}

/** Does the same for a plan that has been read. */
export async function runPlanSource(
  options: SourceOptions,
  repository: Repository,
  source: PlanSource,
): Promise<DrivenRun> {
  const { cwd, approve, onNotice: say = ignoreNotice } = options;
  if (options.cluster) requireCluster(repository.gitDir);
  const flags = flagsSchema.parse({ ...options, ledger: resolveOption(cwd, options.ledger) });

  const earlier = options.new ? undefined : await findEarlierRun(repository, source, options.id);
  const { files, confirmed } = earlier
    ? { ...earlier, confirmed: false }
    : await startNewRun(options, repository, source, flags);
  const feedEvents = createEventFeed(options, files, earlier ? undefined : createStartCursor());
  if (earlier) {
    for (const warning of listIgnoredFlags(earlier.state, flags, options)) say(`warning: ${warning}`);
    checkApprovals(earlier.state.written, approve);
    if (flags.only) await widenRun(repository, files, flags.only);
  }
  await decideInAdvance(repository, files, { confirmed, approve, say });
  return driveUntilStopped(options, { repository, files }, feedEvents);
}

async function startNewRun(
  options: SourceOptions,
  repository: Repository,
  source: PlanSource,
  flags: Flags,
): Promise<{ files: RunFiles; confirmed: boolean }> {
  const { id, base, allowRed = false, signal = new AbortController().signal, onNotice: say = ignoreNotice } = options;
  if (flags.ledger !== undefined) checkLedgerFile(flags.ledger);
  const config = resolveOption(options.cwd, options.config);
  const inputs = await gatherInputs(source, { root: repository.root, config, flags });
  for (const warning of requireNoErrors(inputs.problems)) say(formatProblem(warning));
  checkApprovals(inputs.plan, options.approve);
  const { involve = "low" } = inputs.settings;
  const answer = involve === "low" ? undefined : await options.confirmStart?.(inputs.plan);
  if (answer === false) throw new BadInput("Not started. Change the plan, then run it again.");
  const store = new RunStore(repository.gitDir);
  const files = await createRun({ repository, store, source, inputs, flags, id, base, allowRed, signal, say });
  options.onCreated?.();
  say(
    `run ${files.id}: ${formatCount(inputs.plan.tasks.filter(({ omitted }) => !omitted).length, "task")}, landing on ${nameRunBranch(files.id)}`,
  );
  return { files, confirmed: answer === true };
}
