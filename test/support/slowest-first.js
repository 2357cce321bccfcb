// vitest knows no durations on a new machine, and would leave some of the longest files to run alone at the end.
import { BaseSequencer } from "vitest/node";

const SLOWEST = [
  "/test/system/false-green",
  "/test/system/agents/",
  "/test/cluster/",
  "/test/system/package",
  "/test/simulation/",
  "/test/e2e/",
];

function rankOf({ moduleId }) {
  const rank = SLOWEST.findIndex((part) => moduleId.includes(part));
  return rank < 0 ? SLOWEST.length : rank;
}

export class SlowestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
