import { setTimeout as sleep } from "node:timers/promises";
import { BadInput } from "../../../src/base/errors.js";
import { suggest } from "../../../src/base/text/suggest.js";
import { type Event, eventData } from "../../../src/events/schema.js";
import { eventLine } from "../../../src/projections/changes.js";
import { type RunState, isLive, namedTask } from "../../../src/state/state.js";
import { readEvents, startOfLog } from "../../log/read.js";
import type { RunFiles } from "../../log/store.js";
import { transitionsOf } from "../../log/transitions.js";
import { lockOwner } from "../../system/lock.js";
import { jsonText, printLines, say } from "../output.js";
import { type RecordOptions, openRecord } from "../record.js";

interface Options extends RecordOptions {
  follow?: boolean;
  task?: string[];
  type?: string[];
}

const POLL_MS = 200;
/** How long a run may be without an owner, as while a cluster changes its leader, before it counts as interrupted. */
const OWNERLESS_MS = { process: 1000, cluster: 30_000 };

/** `gate` and `gate.*` stand for every type that begins so. */
function typesNamed(names: readonly string[]): Set<string> {
  const known = Object.keys(eventData);
  return new Set(
    names
      .flatMap((name) => name.split(","))
      .flatMap((name) => {
        const types = known.filter((type) => type === name || type.startsWith(`${name.replace(/\.\*?$/, "")}.`));
        if (types.length === 0)
          throw new BadInput(`--type ${name}: no event has that type. ${suggest(name, known, 99)}`);
        return types;
      }),
  );
}

/** A task that an amendment has removed is still in the log. */
function checkTasks(files: RunFiles, tasks: readonly string[]): void {
  const unseen = new Set(tasks);
  let state: RunState | undefined;
  for (const { after } of transitionsOf(readEvents(files.log))) {
    state = after;
    for (const id of unseen) if (after.tasks.positions.has(id)) unseen.delete(id);
    if (unseen.size === 0) return;
  }
  for (const id of unseen) if (state) namedTask(state, id);
}

export default async function log(options: Options): Promise<void> {
  const types = options.type && typesNamed(options.type);
  const { files } = await openRecord(options);
  const { task: tasks } = options;
  if (tasks) checkTasks(files, tasks);
  const wanted = ({ type, task }: Event): boolean =>
    (!types || types.has(type)) && (!tasks || (task !== undefined && tasks.includes(task)));

  const cursor = startOfLog();
  let state: RunState | undefined;
  function* newLines(): Generator<string> {
    for (const { event, after } of transitionsOf(readEvents(files.log, cursor), state)) {
      state = after;
      if (wanted(event)) yield `${options.json ? jsonText(event) : eventLine(event)}\n`;
    }
  }

  let giveUp = Date.now() + OWNERLESS_MS.process;
  for (;;) {
    await printLines(newLines());
    if (!options.follow || !state || !isLive(state) || process.stdout.destroyed) return;
    const owner = lockOwner(files.folder);
    if (owner) giveUp = Date.now() + OWNERLESS_MS[owner.kind === "cluster" ? "cluster" : "process"];
    else if (Date.now() > giveUp) return say("No process is driving this run: it was interrupted.");
    await sleep(POLL_MS);
  }
}
