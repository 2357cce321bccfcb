// What users stored with a release opens in every later one (I13). Never edit the files in these folders.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { FORMAT_VERSION } from "../../src/events/chain.js";
import { World } from "../support/world.js";

const versions = Array.from({ length: FORMAT_VERSION }, (_, index) => `v${index + 1}`);
const stored = (...names) => path.join(import.meta.dirname, ...names);
const read = (...names) => fs.readFileSync(stored(...names), "utf8");

// `night` is examples/night with its scripted agent, amended and synced. `simulated` adds reviews and rate limits.
test.each(versions.flatMap((version) => ["night", "simulated"].map((name) => [version, name])))(
  "the %s log %s replays to the state that it had",
  async (version, name) => {
    const state = await new World().json("replay", "--log", stored(version, `${name}.jsonl`));
    expect(state).toMatchObject({ exit: 0, ...JSON.parse(read(version, `${name}.state.json`)) });
  },
);

test.each(versions)("the %s export verifies, with its blobs and commits", async (version) => {
  const result = await new World().json("verify", "--log", stored(version, "night.countersign.tgz"));
  expect(result).toMatchObject({ exit: 0, problems: [], warnings: [] });
  expect(result.commits).toBeGreaterThan(0);
});

test.each(versions)("the %s plan and config still read", async (version) => {
  const files = ["plan.yaml", "countersign.config.yaml"].map((name) => [name, read(version, name)]);
  const world = new World(Object.fromEntries(files));
  fs.rmSync(path.join(world.repo, "countersign.config.json"));
  const { exit, problems, tasks } = await world.json("plan", "plan.yaml");
  expect({ exit, problems }).toEqual({ exit: 0, problems: [] });
  expect(tasks.find(({ id }) => id === "train")).toMatchObject({ human_gate: true, needs: ["words"] });
});

test("a log of a newer format is refused, with the cure", async () => {
  const world = new World();
  world.write({ "newer.jsonl": read("v1", "night.jsonl").replace('{"v":1,', `{"v":${FORMAT_VERSION + 1},`) });
  const { exit, stderr } = await world.json("replay", "--log", "newer.jsonl");
  expect([exit, stderr]).toEqual([4, expect.stringMatching(/a newer countersign wrote this log. Upgrade/)]);
});
