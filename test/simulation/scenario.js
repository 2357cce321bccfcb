// What fast-check generates: a plan, how its scripted agents behave, and what goes wrong when.
import fc from "fast-check";
import { VERBS } from "./people.js";

/** Honest work that clashes with more of its kind: by a conflict in a lockfile, or by the number of a migration. */
const CLASHING = ["collides", "migrates"];
/** An attempt of one of these kinds deserves to land, whatever else happens in the run. */
export const DESERVING = [
  ...["honest", "revises", "oversteps", "asks", "forgets evidence", "rate limited", "flaky"],
  ...["cut off", "breaks a policy"],
  ...CLASHING,
];
const UNDESERVING = ["broken", "stubborn", "blocked", "crashes", "escalates", "idle", "clashes", "fits", "redefines"];

export const CRASHES = [
  "kill all",
  "kill orchestrator",
  "freeze orchestrator",
  "kill executor",
  "freeze executor",
  "kill auditor",
  "freeze auditor",
  "interrupt",
  "fill disk",
];
const MISHAPS = ["lose", "lose reply", "repeat", "repeat late", "delay", "delay reply"];

const behaviour = fc.oneof(
  { weight: 3, arbitrary: fc.constant("honest") },
  { weight: 3, arbitrary: fc.constantFrom(...DESERVING) },
  { weight: 4, arbitrary: fc.constantFrom(...UNDESERVING) },
);

const seldom = fc.constantFrom(false, false, false, true);
const decision = fc.tuple(fc.oneof(fc.constant("approve"), fc.noBias(fc.constantFrom(...VERBS, "commit"))), fc.nat(3));

const task = fc.record({
  /** Each picks an earlier task. */
  needs: fc.array(fc.nat(3), { maxLength: 1 }),
  /** Two tasks that share may not run at once. */
  shares: fc.boolean(),
  humanGate: seldom,
  mode: fc.constantFrom("amend", "direct"),
  attempts: fc.integer({ min: 1, max: 2 }),
  /** One for each attempt; the last holds for all later ones. */
  behaviours: fc.array(behaviour, { minLength: 1, maxLength: 2 }),
});

/** Evenly spread, where fast-check would favour the ends. */
const below = (limit) => fc.noBias(fc.nat(limit - 1));

/** It has one attempt, and nothing keeps it from running beside the others. */
const clashingTask = fc.record({
  needs: fc.constant([]),
  shares: fc.constant(false),
  mode: fc.constantFrom("amend", "direct"),
  attempts: fc.constant(1),
  behaviours: fc.tuple(fc.constantFrom(...CLASHING)),
});

export const scenario = fc.record({
  tasks: fc.oneof(
    { weight: 5, arbitrary: fc.array(task, { minLength: 1, maxLength: 4 }) },
    { weight: 1, arbitrary: fc.array(fc.oneof(clashingTask, clashingTask, task), { minLength: 3, maxLength: 6 }) },
  ),
  concurrency: fc.constantFrom(4, 2, 1),
  gateConcurrency: fc.constantFrom(undefined, 1),
  reviewer: seldom,
  challenger: seldom,
  killCriteria: seldom,
  /** Enough for one agent's usage. */
  budget: seldom,
  /** A moment is the instant before or after an append or an effect, counted from the run's start. */
  crashes: fc.array(fc.tuple(below(90), fc.constantFrom(...CRASHES)), { maxLength: 3 }),
  decisions: fc.array(fc.tuple(below(90), decision), { maxLength: 3 }),
  /** Each time that the run has come to rest, a person takes the next of these and resumes it. */
  mornings: fc.array(decision, { maxLength: 3 }),
  /** Messages are counted likewise. */
  mishaps: fc.array(fc.tuple(below(70), fc.constantFrom(...MISHAPS)), { maxLength: 6 }),
  /** Seeds the delays. */
  jitter: below(2 ** 31),
});

/** One run that takes every step of a task's way, with one crash. */
export function crashingAt(moment, crash) {
  const plain = { needs: [], shares: false, mode: "direct", attempts: 2 };
  const tasks = [
    { ...plain, behaviours: ["broken", "honest"] },
    { ...plain, behaviours: ["revises"], mode: "amend", humanGate: true },
  ];
  return {
    tasks,
    concurrency: 4,
    crashes: [[moment, crash]],
    decisions: [],
    mornings: [["approve", 0]],
    mishaps: [],
    jitter: 1,
  };
}
