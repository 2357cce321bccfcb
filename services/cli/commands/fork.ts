import type { ForkChanges } from "../../../machines/orchestrator/decide/forks.js";
import { BadInput } from "../../../src/base/errors.js";
import { formatProblem } from "../../../src/documents/problems.js";
import { runView } from "../../../src/projections/status.js";
import { summaryText } from "../../../src/projections/summary.js";
import type { Git } from "../../git/git.js";
import { type Commit, readCommit } from "../../git/objects.js";
import { resolveCommit } from "../../git/repository.js";
import { readPlanSource } from "../../inputs/inputs.js";
import { pinnedSource } from "../../inputs/plan-place.js";
import { rereadInputs } from "../../inputs/reread.js";
import { type Past, createFork, readPast } from "../../operations/fork.js";
import { whoDecides } from "../../operations/send-decision.js";
import type { RunOptions } from "../define.js";
import { openRun } from "../open.js";
import { printResult, say } from "../output.js";

interface Options extends RunOptions {
  id: string;
  at?: number;
  onto?: string;
  config?: string;
  plan?: string;
}

export default async function fork(options: Options): Promise<void> {
  const { id, at } = options;
  if ((at === undefined) === (options.onto === undefined)) {
    throw new BadInput("Give --at SEQ to go on from an event, or --onto REF to move to a new base, and not both.");
  }
  const { repository, store, files } = await openRun(options);
  const { git, root } = repository;
  const past = readPast(files, at);
  const onto = options.onto === undefined ? undefined : await newBase(git, options.onto);
  const departures = await departuresOf(options, root, past);
  const by = await whoDecides(repository);
  const state = await createFork({ git, store, id, past, onto, by, now: Date.now(), ...departures });
  printResult(
    options,
    () => runView(state, store.files(id).log),
    () => summaryText(state),
  );
}

async function newBase(git: Git, ref: string): Promise<Commit> {
  const commit = await resolveCommit(git, ref);
  if (commit === undefined) throw new BadInput(`--onto ${ref} is no commit. Name a branch, a tag or a commit.`);
  return readCommit(git, commit);
}

async function departuresOf(
  { config, plan: named }: Options,
  root: string,
  { files, state }: Past,
): Promise<ForkChanges & { texts: string[] }> {
  const departures: ForkChanges = {};
  const texts: string[] = [];
  if (config !== undefined) {
    const { plan, settings, bundles } = await rereadInputs(state, { root, files, config });
    departures.reload = { plan, settings };
    texts.push(...bundles);
  }
  if (named !== undefined) {
    const source = readPlanSource(named);
    const { plan, format, problems } = await rereadInputs(state, { root, files, source, config });
    for (const warning of problems) say(formatProblem(warning));
    departures.amend = { source: pinnedSource(source, format, root), plan };
    texts.push(source.text);
  }
  return { ...departures, texts };
}
