// Loaded before each scripted agent. A run keeps a failed attempt's work while the next attempt starts, so the agent
// waits for that to be logged, which fixes the order of the events.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

function isAllWorkKept() {
  const lines = fs.readFileSync(process.env.RUN_LOG, "utf8").split("\n").slice(0, -1);
  const events = lines.map((line) => JSON.parse(line));
  return events.filter(({ type }) => type === "work.kept").length >= events.filter(({ data }) => data.keep).length;
}

while (!isAllWorkKept()) await sleep(10);
