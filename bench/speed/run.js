// npm run bench -- [ROW...]. Prints each ratio or count beside its target; docs/internals/measurements.md has the method.
import os from "node:os";
import { call, clusterCall } from "./rows/calls.js";
import { fourRuns, venv } from "./rows/disk.js";
import { changedTurn, prompt, quietTurn } from "./rows/hook.js";
import { input } from "./rows/input.js";
import { plan, replay, status } from "./rows/logs.js";
import { movedSources, movedTests } from "./rows/moves.js";
import { chain, executors, growth, parallel, transcript } from "./rows/tasks.js";
import { allPass, dependencies, renamedTests, skippedTest, threeExecutors, threeFail } from "./rows/waste.js";

const ROWS = {
  chain,
  parallel,
  call,
  "cluster-call": clusterCall,
  replay,
  status,
  growth,
  plan,
  executors,
  transcript,
  prompt,
  "quiet-turn": quietTurn,
  "changed-turn": changedTurn,
  input,
  "moved-tests": movedTests,
  "moved-sources": movedSources,
  "all-pass": allPass,
  "skipped-test": skippedTest,
  "three-fail": threeFail,
  dependencies,
  "three-executors": threeExecutors,
  "renamed-tests": renamedTests,
  "four-runs": fourRuns,
  venv,
};
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROWS);
const unknown = names.find((name) => !Object.hasOwn(ROWS, name));
if (unknown) {
  console.error(`There is no row ${unknown}. Name some of ${Object.keys(ROWS).join(", ")}, or none for all.`);
  process.exit(2);
}

const round = (value) => Number(value.toPrecision(3));
const duration = (ms) => (ms < 1000 ? `${round(ms)} ms` : `${round(ms / 1000)} s`);

function judgeRatio({ work, beside, atMost, format = duration }, { ours, theirs, failed }) {
  return {
    measured: `${work}: ${format(ours)}, beside ${beside}: ${format(theirs)}`,
    figure: round(ours / theirs),
    target: round(atMost),
    missed: failed || ours / theirs > atMost,
  };
}

function judgeCounts({ work, goals }, counts) {
  const units = Object.keys(goals);
  const list = (values) => units.map((unit) => `${unit}: ${round(values[unit])}`).join(", ");
  const missed = units.some((unit) => counts[unit] > goals[unit]);
  return { measured: work, figure: list(counts), target: list(goals), missed };
}

console.log(`Node ${process.versions.node}, ${os.type()}, ${os.availableParallelism()} cores\n`);
console.log("| row | measured | ratio or count | at most |\n| --- | --- | --- | --- |");
for (const name of names) {
  const row = ROWS[name];
  const result = await row.measure();
  const { measured, figure, target, missed } = (row.goals ? judgeCounts : judgeRatio)(row, result);
  const note = result.note ? ` (${result.note})` : "";
  console.log(`| ${name} | ${measured}${note} | ${figure}${missed ? ", missed" : ""} | ${target} |`);
  if (missed) process.exitCode = 1;
}
