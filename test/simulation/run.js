// npm run simulate -- [--schedules N] [--seed N] [--path PATH] [--break INVARIANT] [--every-moment]
import { parseArgs } from "node:util";
import fc from "fast-check";
import { plant } from "./sabotage.js";
import { crashingAt, scenario } from "./scenario.js";

const text = { type: "string" };
const options = { schedules: text, seed: text, path: text, break: text, "every-moment": { type: "boolean" } };
const { values } = parseArgs({ options });
if (values.break) plant(values.break);
const { World } = await import("./world.js");

const examples = [];
if (values["every-moment"]) {
  const { moments } = await new World(crashingAt(Infinity)).run();
  for (let moment = 0; moment < moments; moment++) {
    for (const crash of ["kill all", "kill orchestrator"]) examples.push([crashingAt(moment, crash)]);
  }
}
const numRuns = examples.length || Number(values.schedules ?? 100_000);
const seed = Number(values.seed ?? Date.now() % 2 ** 31);

const types = new Map();
let last;
const property = fc.asyncProperty(scenario, async (generated) => {
  const world = new World(generated);
  try {
    await world.run();
  } catch (error) {
    last = world;
    throw error;
  }
  for (const { type } of world.events) types.set(type, (types.get(type) ?? 0) + 1);
});
const endOnFailure = values.break !== undefined || values.path !== undefined;
const result = await fc.check(property, { numRuns, seed, path: values.path, endOnFailure, examples });

if (result.failed) {
  for (const { seq, type, task = "", data } of last.events.slice(1, 300)) {
    console.log(seq, type, task, JSON.stringify(data).slice(0, 160));
  }
  console.log(JSON.stringify(result.counterexample[0]));
  console.log(`Schedule ${result.numRuns} failed. ${result.errorInstance.stack}`);
  console.log(`Replay it: npm run simulate -- --seed ${seed} --path ${result.counterexamplePath}`);
  process.exitCode = 1;
} else {
  console.log([...types].map(([type, count]) => `${type} ${count}`).join("\n"));
  console.log(`${result.numRuns} schedules of seed ${seed} kept every invariant.`);
}
