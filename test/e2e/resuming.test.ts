import { expect, test } from "vitest";
import { World } from "../support/world.js";

test("run says which flags it cannot apply to the run that it resumes", async () => {
  const world = new World();
  const plan = [{ id: "a", run: "echo >a", gate: "true" }];
  expect((await world.run(plan, "--base", "main")).stderr).not.toMatch(/warning: --base/);
  const { exit, stderr } = await world.run(plan, "--base", "main", "--config", "countersign.config.json");
  expect(exit).toBe(0);
  expect(stderr).toMatch(/--base is not applied[^]*keeps the config that it started with/);
});
