import fs from "node:fs";
import path from "node:path";
import { formatProblem } from "../../../src/documents/problems.js";
import { BadInput } from "../../../src/errors.js";
import { sha256 } from "../../../src/hash.js";
import { type Flags, flagsSchema } from "../../../src/plan/resolve.js";
import { runBranch } from "../../../src/refs.js";
import { count } from "../../../src/text/clip.js";
import { shellWord } from "../../../src/text/escape.js";
import { requireCluster } from "../../cluster/driver.js";
import { openRepository } from "../../git/repository.js";
import { loadLog } from "../../log/read.js";
import { type RunFiles, RunStore } from "../../log/store.js";
import { createRun } from "../../runs/create.js";
import { checkLedgerFile } from "../../runs/derived.js";
import { type PlanSource, gatherInputs, readPlanSource, requireSound } from "../../runs/inputs.js";
import { displayName } from "../../runs/user-files.js";
import { widenRun } from "../../runs/widen.js";
import type { CommonOptions } from "../define.js";
import { follow } from "../follow.js";
import { interruptibly } from "../interrupts.js";
import { checkApprovals, decideInAdvance, presentPlan } from "../involvement.js";
import { say } from "../output.js";

interface Options extends CommonOptions, Flags {
  id?: string;
  base?: string;
  config?: string;
  allowRed?: boolean;
  new?: boolean;
  approve?: string[];
  cluster?: boolean;
}

export default async function run(options: Options, named: string): Promise<number> {
  const source = readPlanSource(named);
  const repository = await openRepository(process.cwd());
  if (options.cluster) requireCluster(repository.gitDir);
  const store = new RunStore(repository.gitDir);
  const flags = flagsSchema.parse({ ...options, ledger: options.ledger && path.resolve(options.ledger) });

  return interruptibly(async (signal) => {
    let files = options.new ? undefined : earlierRun(store, source, options.id, flags);
    let confirmed = false;
    if (files && options.base !== undefined)
      say(`warning: --base is not applied: the run ${files.id} keeps its base. Add --new to start again.`);
    if (files && options.config !== undefined)
      say(`warning: the run ${files.id} keeps the config that it started with. To read it again: resume --reload`);
    if (files && options.approve) checkApprovals(loadLog(files.log).state.written, options.approve);
    if (files && flags.only) await widenRun(repository, files, flags.only);
    if (!files) {
      if (flags.ledger !== undefined) checkLedgerFile(flags.ledger);
      const inputs = await gatherInputs(source, { root: repository.root, config: options.config, flags });
      for (const warning of requireSound(inputs.problems)) say(formatProblem(warning));
      checkApprovals(inputs.plan, options.approve);
      confirmed = await presentPlan(inputs, signal);
      const { id, base, allowRed = false } = options;
      files = await createRun({ repository, store, source, inputs, flags, id, base, allowRed, signal, say });
      say(
        `run ${files.id}: ${count(inputs.plan.tasks.filter(({ omitted }) => !omitted).length, "task")}, landing on ${runBranch(files.id)}`,
      );
    }
    await decideInAdvance(repository, files, { confirmed, approve: options.approve });
    return follow(options, { repository, files, signal });
  });
}

/** The run that this plan file already has, if it is to be resumed. */
function earlierRun(store: RunStore, source: PlanSource, id: string | undefined, flags: Flags): RunFiles | undefined {
  // An amendment can move a run to another file.
  const isPinned = (run: string): boolean => loadLog(store.files(run).log).state.started.source.file === source.file;
  const mentions = (run: string): boolean =>
    fs.readFileSync(store.files(run).log).includes(JSON.stringify(source.file));
  const found =
    id ??
    store
      .list()
      .findLast(({ id: run, plan }) => (plan === source.file || (plan !== "" && mentions(run))) && isPinned(run))?.id;
  if (found === undefined || !store.has(found)) return undefined;
  const files = store.files(found);
  const { started } = loadLog(files.log).state;
  const name = displayName(source.file);
  if (started.source.file !== source.file) {
    throw new BadInput(
      `The run ${found} belongs to another plan, ${displayName(started.source.file)}. Choose another --id.`,
    );
  }
  if (started.source.blob !== sha256(source.text)) {
    throw new BadInput(
      `${name} has changed since the run ${found} started, and a run keeps to the plan it started with.\n` +
        `  countersign amend ${shellWord(name)} --run ${found}  # apply the changes to that run\n` +
        `  countersign run ${shellWord(name)} --new  # or start again`,
    );
  }
  const partial = started.flags.only !== undefined;
  if (partial && flags.only === undefined) {
    say(
      `warning: the run ${found} keeps the --only that it started with. Add tasks to it with --only TASK, or add --new to start again.`,
    );
  }
  const differing = Object.entries({ ...flags, ...(partial && { only: undefined }) }).filter(
    ([flag, value]) =>
      value !== undefined && JSON.stringify(value) !== JSON.stringify(started.flags[flag as keyof Flags]),
  );
  for (const [flag] of differing)
    say(
      `warning: --${flag.replace(/[A-Z]/, "-$&").toLowerCase()} is not applied: the run ${found} keeps the flags it started with. Add --new to start again.`,
    );
  return files;
}
