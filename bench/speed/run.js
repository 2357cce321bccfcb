// npm run bench -- [ROW...]. Prints each ratio beside its target; docs/internals/measurements.md has the method.
import os from "node:os";
import { call, clusterCall } from "./rows/calls.js";
import { input } from "./rows/input.js";
import { changedTurn, prompt, quietTurn } from "./rows/hook.js";
import { plan, replay, status } from "./rows/logs.js";
import { chain, executors, growth, parallel, transcript } from "./rows/tasks.js";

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
};
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROWS);
const unknown = names.find((name) => !Object.hasOwn(ROWS, name));
if (unknown) {
  console.error(`There is no row ${unknown}. Name some of ${Object.keys(ROWS).join(", ")}, or none for all.`);
  process.exit(2);
}

const round = (value) => Number(value.toPrecision(3));
const duration = (ms) => (ms < 1000 ? `${round(ms)} ms` : `${round(ms / 1000)} s`);

console.log(`Node ${process.versions.node}, ${os.type()}, ${os.availableParallelism()} cores\n`);
console.log("| row | work | beside | ratio | at most |\n| --- | --- | --- | --- | --- |");
for (const name of names) {
  const { work, beside, atMost, measure, format = duration } = ROWS[name];
  const { ours, theirs, note, failed } = await measure();
  const missed = failed || ours / theirs > atMost;
  const cells = [
    name,
    `${work}: ${format(ours)}${note ? ` (${note})` : ""}`,
    `${beside}: ${format(theirs)}`,
    `${round(ours / theirs)}${missed ? ", missed" : ""}`,
    round(atMost),
  ];
  console.log(`| ${cells.join(" | ")} |`);
  if (missed) process.exitCode = 1;
}
