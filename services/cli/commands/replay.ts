import { BadInput } from "../../../src/base/errors.js";
import { shellWord } from "../../../src/base/text/escape.js";
import { changesOf, transitionText } from "../../../src/projections/changes.js";
import { type Step, commandFor } from "../../../src/projections/next-steps.js";
import { sentenceOf } from "../../../src/projections/sentences.js";
import { runView } from "../../../src/projections/status.js";
import { summaryText } from "../../../src/projections/summary.js";
import type { RunState } from "../../../src/state/state.js";
import type { Transition } from "../../../src/state/transition.js";
import { readEvents } from "../../log/read.js";
import { lastOf, transitionsOf } from "../../log/transitions.js";
import { print, printJson, printLines } from "../output.js";
import { type RecordOptions, openRecord } from "../record.js";

interface Options extends RecordOptions {
  until?: number;
  step?: boolean;
  policy?: string;
}

function* upTo(log: string, until = Infinity): Generator<Transition> {
  for (const transition of transitionsOf(readEvents(log))) {
    yield transition;
    if (transition.event.seq >= until) return;
  }
}

function* mapped<T>(transitions: Iterable<Transition>, show: (transition: Transition) => T): Generator<T> {
  for (const transition of transitions) yield show(transition);
}

function stepView(transition: Transition): object {
  const { seq, at, type, task } = transition.event;
  return { seq, at, type, task, sentence: sentenceOf(transition.event), changes: changesOf(transition) };
}

/** What a past state would have called for is no advice now, and a file cannot be resumed. */
function stepsAfter({ log, until }: Options, state: RunState): Step[] | undefined {
  if (log !== undefined) return [{ command: `countersign ui --log ${shellWord(log)}`, why: "look at it" }];
  if (until === undefined) return undefined;
  return [{ command: `${commandFor(state, "fork")} --at ${until} --id ID`, why: "try another future from here" }];
}

export default async function replay(options: Options): Promise<void> {
  const record = await openRecord(options);
  const { files, source } = record;
  const { until, step } = options;
  if (step && options.policy !== undefined)
    throw new BadInput("--step and --policy do not go together. Leave one out.");
  const last = lastOf(upTo(files.log, until));
  const state = last.after;
  if (until !== undefined && state.seq < until) {
    throw new BadInput(`--until ${until} is past the log's end. Give an event from 1 to ${state.seq}.`);
  }

  const steps = upTo(files.log, state.seq);
  if (options.policy !== undefined)
    return (await import("./replay-policy.js")).tryPolicy(options, options.policy, record, steps);
  if (options.json) return printJson({ ...runView(state, source), steps: step && [...mapped(steps, stepView)] });
  const shown = step ? steps : until === undefined ? [] : [last];
  await printLines(mapped(shown, (transition) => `${transitionText(transition)}\n`));
  print(`${step || until ? "\n" : ""}${summaryText(state, stepsAfter(options, state))}`);
}
