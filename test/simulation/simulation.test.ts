import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import RARE from "./rare.json";
import { BUGS } from "./sabotage.js";
import { World } from "./world.js";

// In a process of its own, where the built code can be sabotaged as it loads.
const simulate = (...args) =>
  execa(process.execPath, [path.join(import.meta.dirname, "run.js"), ...args], { reject: false, all: true });

test("generated plans, agents and faults keep every invariant, and every run ends", async () => {
  expect((await simulate("--seed", "1", "--schedules", "300")).all).toMatch(/300 schedules .* kept every invariant/);
});

test("so does a crash at every moment of one run", async () => {
  expect((await simulate("--every-moment")).all).toMatch(/\d{3} schedules .* kept every invariant/);
});

// Schedules that the quick set is too small to find.
test.each(Object.entries(RARE))("%s", async (_, scenario) => {
  await expect(new World(scenario).run()).resolves.toMatchObject({ referee: { violation: undefined } });
});

test.each(Object.keys(BUGS))("it catches a bug that breaks %s", async (invariant) => {
  const { all } = await simulate("--seed", "1", "--schedules", "1000", "--break", invariant);
  expect(all).toContain(`failed. Error: ${invariant}:`);
});

test("a seed and a path replay a failure", async () => {
  const { stdout } = await simulate("--seed", "2", "--schedules", "1000", "--break", "I8");
  const again = await simulate(...stdout.match(/Replay it: npm run simulate -- (.*)/)[1].split(" "), "--break", "I8");
  const log = (text) => text.slice(0, text.indexOf("\nSchedule "));
  expect(log(again.stdout)).toContain("job.stopped");
  expect(log(again.stdout)).toBe(log(stdout));
});
