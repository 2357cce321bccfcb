import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { ROOT } from "../support/programs.js";
import { World } from "../support/world.js";

test("the demo refuses a proposal, catches a false PASS, and lands all three tasks", async () => {
  const world = new World();
  const env = { ...world.env, TMPDIR: world.out };
  const { stderr, stdout } = await execa("node", [path.join(ROOT, "scripts/start.js")], { env, extendEnv: false });
  expect(stderr).toContain("SCRIPTED");
  expect(stdout).toMatch(/3 of 3/);
  const { tasks } = await world.json("-C", /repository is (\S+)\./.exec(stderr)[1], "status");
  expect(tasks.map(({ findings }) => findings.map(({ rule }) => rule))).toEqual([["scope"], ["gate"], []]);
});
