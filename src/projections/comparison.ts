// Finds where two runs diverge. Each task's events are compared on their own, because tasks interleave by chance.
import { requireDefined } from "../base/errors.js";
import { computeSha256 } from "../base/hash.js";
import { formatCount, listSome, shortenHash } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
import { isRecord } from "../documents/document.js";
import type { Event } from "../events/schema.js";
import { type RunState, listTasks } from "../state/state.js";
import { findRow } from "../state/table.js";
import type { Transition } from "../state/transition.js";
import { describeEvent } from "./sentences.js";
import { getTaskStatus } from "./status.js";
import { formatOutcome } from "./summary.js";

type Pair<T> = [T, T];

/** The parts of an event that a comparison needs. */
interface Move {
  seq: number;
  type: string;
  sentence: string;
  /** A digest of each field that says what happened. */
  fields: Record<string, string>;
}

export interface RunHistory {
  state: RunState;
  hashes: string[];
  /** The events by task. The run's own events are under `undefined`. */
  moves: Map<string | undefined, Move[]>;
}

export interface Divergence {
  /** Absent for the run's own events. */
  task?: string;
  status: Pair<string>;
  /** Null where that run has no more events about it. */
  events: Pair<Omit<Move, "fields"> | null>;
  /** The fields that differ, when both events are of one type. */
  fields: string[];
}

export interface RunComparison {
  runs: Pair<string>;
  same: boolean;
  /** How many events are identical in both runs, as they are after a fork. */
  shared: number;
  outcomes: Pair<string>;
  same_tree: boolean;
  /** What differs in the base, the plan and the config. */
  inputs: { field: string; values: Pair<unknown> }[];
  /** The first difference of each task, earliest first. */
  partings: Divergence[];
}

/**
 * The fields that differ even between two runs that did the same thing: times, paths, ids, and text that holds those.
 */
const INCIDENTAL = new Set(
  `job call worker ms slot account base head commit parent parent_tree tree work ref keep author transcript output actual
   summary reasoning validation until by at from run`.split(/\s+/),
);
/** Events that depend on timing alone, or whose content another event repeats. */
const BOOKKEEPING = /^(gate\.|account\.|usage\.|work\.|job\.|phase\.|run\.(started|resumed|forked)|config\.)/;

function summariseEvent(event: Event): Move {
  const computeDigest = (value: unknown): string =>
    computeSha256(JSON.stringify(value, (key, inner: unknown) => (INCIDENTAL.has(key) ? undefined : inner)));
  const fields = Object.entries(event.data).filter(([key]) => !INCIDENTAL.has(key));
  return {
    seq: event.seq,
    type: event.type,
    sentence: describeEvent(event),
    fields: Object.fromEntries(fields.map(([key, value]) => [key, computeDigest(value)])),
  };
}

export function readRunHistory(transitions: Iterable<Transition>): RunHistory {
  const hashes: string[] = [];
  const moves: RunHistory["moves"] = new Map();
  let state: RunState | undefined;
  for (const { event, after } of transitions) {
    state = after;
    hashes.push(event.hash);
    if (BOOKKEEPING.test(event.type)) continue;
    if (!moves.has(event.task)) moves.set(event.task, []);
    moves.get(event.task)?.push(summariseEvent(event));
  }
  return { state: requireDefined(state, "the state"), hashes, moves };
}

function listDifferences(one: unknown, other: unknown, field: string): RunComparison["inputs"] {
  if (JSON.stringify(one) === JSON.stringify(other)) return [];
  if (!isRecord(one) || !isRecord(other)) return [{ field, values: [one ?? null, other ?? null] }];
  const keys = [...new Set([...Object.keys(one), ...Object.keys(other)])];
  return keys.flatMap((key) => listDifferences(one[key], other[key], field ? `${field}.${key}` : key));
}

function collectInputs(state: RunState): unknown {
  const { settings } = state;
  // These settings depend only on where the plan and the config are stored.
  const config = {
    ...settings,
    file: undefined,
    hidden: undefined,
    rulebook: { ...settings.rulebook, guarded: undefined },
  };
  const tasks = Object.fromEntries(listTasks(state).map(({ id, spec }) => [id, spec]));
  return {
    base: shortenHash(state.started.base),
    plan: state.plan,
    tasks,
    config,
  };
}

function findDivergence(courses: Pair<RunHistory>, task: string | undefined): Divergence[] {
  const [one, other] = mapPair(courses, ({ moves }) => moves.get(task) ?? []);
  for (let index = 0; index < Math.max(one.length, other.length); index++) {
    const moves: Pair<Move | undefined> = [one[index], other[index]];
    const alike = moves[0]?.type === moves[1]?.type;
    const fields = alike ? listDifferences(moves[0]?.fields, moves[1]?.fields, "").map(({ field }) => field) : [];
    if (alike && fields.length === 0) continue;
    const status = mapPair(courses, ({ state }) => {
      if (task === undefined) return state.phase;
      const found = findRow(state.tasks, task);
      return found ? getTaskStatus(found) : "absent";
    });
    const events = mapPair(moves, (move) =>
      move ? { seq: move.seq, type: move.type, sentence: move.sentence } : null,
    );
    return [{ task, status, events, fields }];
  }
  return [];
}

function mapPair<T, U>([one, other]: Pair<T>, read: (item: T) => U): Pair<U> {
  return [read(one), read(other)];
}

export function compareRuns(courses: Pair<RunHistory>): RunComparison {
  const findFirstSeq = ({ events }: Divergence): number => Math.min(...events.map((event) => event?.seq ?? Infinity));
  const partings = [...new Set(courses.flatMap(({ moves }) => [...moves.keys()]))]
    .flatMap((task) => findDivergence(courses, task))
    .sort((a, b) => findFirstSeq(a) - findFirstSeq(b));
  const inputs = listDifferences(...mapPair(courses, ({ state }) => collectInputs(state)), "");
  const same_tree = courses[0].state.tree === courses[1].state.tree;
  return {
    runs: mapPair(courses, ({ state }) => state.run),
    same: same_tree && inputs.length + partings.length === 0,
    shared: courses[0].hashes.filter((hash, index) => hash === courses[1].hashes[index]).length,
    outcomes: mapPair(courses, ({ state }) => formatOutcome(state)),
    same_tree,
    inputs,
    partings,
  };
}

const SHOWN = 20;

/** `names` are the runs as the user called them. */
export function formatComparison(comparison: RunComparison, names: Pair<string>): string {
  const { outcomes, inputs, partings, same_tree, shared } = comparison;
  const labels = mapPair(names, (name) => toOneLine(name, 40));
  const width = Math.max(...labels.map(({ length }) => length));
  const formatSides = (texts: Pair<string>): string =>
    texts.map((text, side) => `  ${labels[side]?.padEnd(width)}  ${toOneLine(text, 300)}`).join("\n");
  const listed = <T>(items: T[], text: (item: T, index: number) => string, noun: string): string[] => [
    ...items.slice(0, SHOWN).map(text),
    ...(items.length > SHOWN ? [`And ${formatCount(items.length - SHOWN, noun)}; --json has them all.`] : []),
  ];
  const describeDivergence = ({ task, status, events, fields }: Divergence, index: number): string => {
    const subject = task === undefined ? "the run's own events" : `task ${toOneLine(task)}`;
    const statusText = status[0] === status[1] ? `${status[0]} in both` : status.join(" against ");
    const lines = formatSides(mapPair(events, (event) => (event ? `#${event.seq} ${event.sentence}` : "nothing more")));
    const detail = fields.length > 0 ? `\n  The events differ in: ${listSome(fields)}` : "";
    return `${index === 0 ? "They part at" : "Then at"} ${subject} (${statusText}):\n${lines}${detail}`;
  };
  const describeInput = ({ field, values }: RunComparison["inputs"][number]): string =>
    `Their input differs at ${toOneLine(field)}:\n${formatSides(mapPair(values, (value) => JSON.stringify(value)))}`;
  return [
    `Outcome:\n${formatSides(outcomes)}`,
    ...(shared > 0 ? [`They share their past up to event ${shared}.`] : []),
    ...listed(inputs, describeInput, "more input"),
    ...(partings.length > 0
      ? listed(partings, describeDivergence, "more task")
      : ["Every task took the same way in both."]),
    same_tree ? "Both end with the same files." : "They end with different files.",
  ].join("\n\n");
}
