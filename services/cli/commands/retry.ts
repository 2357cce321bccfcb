import { namedTask } from "../../../src/state/state.js";
import { changeAt } from "../../operations/manual-work.js";
import { openForDecision, record } from "../deciding.js";
import type { RunOptions } from "../define.js";

interface Options extends RunOptions {
  note?: string;
  from?: string;
}

export default async function retry(options: Options, id: string): Promise<void> {
  const deciding = await openForDecision(options);
  const { repository, state, by } = deciding;
  const task = namedTask(state, id);
  const change = options.from === undefined ? undefined : await changeAt(repository.git, state, task, options.from);
  const from = change && { change, artifacts: task.attempt?.artifacts };
  await record(options, deciding, { kind: "retry", by, task: id, note: options.note, from });
}
