import { BadInput } from "../../src/base/errors.js";
import { suggest } from "../../src/base/text/suggest.js";
import { type Event, eventData } from "../../src/events/schema.js";
import { type RunState, requireNamedTask } from "../../src/state/state.js";
import type { Transition } from "../../src/state/transition.js";
import { readEvents } from "../log/read.js";
import type { RunFiles } from "../log/store.js";
import { generateTransitions } from "../log/transitions.js";
import type { RecordOptions } from "./options.js";
import { followLog } from "./records/follow.js";
import { openRecord } from "./records/open.js";

export interface LogOptions extends RecordOptions {
  follow?: boolean;
  task?: string[];
  type?: string[];
}

/** Expands `gate` and `gate.*` to every event type that begins with `gate.`. */
function expandTypes(names: readonly string[]): Set<string> {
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

/** Refuses a task that the run never had. A task that an amendment has removed is still in the log. */
function checkTasks(files: RunFiles, tasks: readonly string[]): void {
  const unseen = new Set(tasks);
  let state: RunState | undefined;
  for (const { after } of generateTransitions(readEvents(files.log))) {
    state = after;
    for (const id of unseen) if (after.tasks.positions.has(id)) unseen.delete(id);
    if (unseen.size === 0) return;
  }
  for (const id of unseen) if (state) requireNamedTask(state, id);
}

/**
 * Yields a run's events in groups: first all that the log has and, with `follow`, then the new ones until the run stops.
 * A group is read from the file as it is iterated, so that a long log needs little memory. Finish one before the next.
 */
export async function* readRunLog(options: LogOptions): AsyncGenerator<Iterable<Event>> {
  const types = options.type && expandTypes(options.type);
  const { files } = await openRecord(options);
  const { task: tasks } = options;
  if (tasks) checkTasks(files, tasks);
  const isWanted = ({ type, task }: Event): boolean =>
    (!types || types.has(type)) && (!tasks || (task !== undefined && tasks.includes(task)));

  function* selectEvents(transitions: Iterable<Transition>): Generator<Event> {
    for (const { event } of transitions) if (isWanted(event)) yield event;
  }
  for await (const transitions of followLog(files, options.onNotice)) {
    yield selectEvents(transitions);
    if (!options.follow) return;
  }
}
