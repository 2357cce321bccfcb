import path from "node:path";
import { count } from "../../../src/base/text/clip.js";
import { formatProblem } from "../../../src/documents/problems.js";
import { type Flags, flagsSchema } from "../../../src/model/flags.js";
import { runBranch } from "../../../src/model/refs.js";
import { openRepository } from "../../git/repository.js";
import { gatherInputs, readPlanSource, requireSound } from "../../inputs/inputs.js";
import { RunStore } from "../../log/store.js";
import { requireCluster } from "../../operations/drive.js";
import { earlierRun, notApplied } from "../../operations/earlier.js";
import { widenRun } from "../../operations/widen.js";
import { createRun } from "../../runs/create.js";
import { checkLedgerFile } from "../../runs/derived.js";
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
    const earlier = options.new ? undefined : await earlierRun(repository, source, options.id);
    let files = earlier?.files;
    let confirmed = false;
    if (earlier) {
      for (const warning of notApplied(earlier.state, flags, options)) say(`warning: ${warning}`);
      checkApprovals(earlier.state.written, options.approve);
    }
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
