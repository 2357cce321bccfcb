// A gate tests neither the user's files nor, in silence, the user's server (I14). These tests need no sandbox.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { World } from "../support/world.js";

const ADD = { id: "a", run: "touch a.txt", gate: "test -f a.txt" };

test("without a sandbox, a way back to the user's files stops a run and an audit before they start (I14)", async () => {
  const world = new World({ ".gitignore": "node_modules\n", "packages/tax/index.js": "" });
  fs.mkdirSync(path.join(world.repo, "node_modules"));
  fs.symlinkSync("../packages/tax", path.join(world.repo, "node_modules/tax"));
  world.commit({ "countersign.config.json": JSON.stringify({ sandbox: "off", link: ["node_modules"] }) });
  const audit = ["audit", "--base", "main~0", "--head", "main", "--gate", "true"];
  for (const { exit, stderr } of [await world.run([ADD]), await world.json(...audit)]) {
    expect(exit).toBe(2);
    expect(stderr).toMatch(/node_modules\/tax points at .*packages\/tax.*make it in `setup`/);
  }
  expect(world.events()).toEqual([]);
});

test("a gate gets CI, and one that passes but says that its address was in use lands with a warning (I14)", async () => {
  const gate = 'test "$CI" = 1; echo "Error: listen EADDRINUSE :::3000"';
  const result = await new World().run([{ id: "a", run: 'test -z "$CI"; touch a.txt', gate }]);
  const message = expect.stringContaining("gate_network: private");
  expect(result).toMatchObject({
    exit: 0,
    tasks: [{ findings: [{ rule: "address-in-use", severity: "warn", message }] }],
  });
});

test("gate_network: private without a sandbox is refused, with the other cures", async () => {
  const { exit, stderr } = await new World().config({ sandbox: "off", gate_network: "private" }).run([ADD]);
  expect([exit, stderr]).toEqual([2, expect.stringMatching(/needs the sandbox.*gate_concurrency/)]);
});

test("without a sandbox, a failure on the base names the dot folder that the checkout lies below", async () => {
  const world = new World().config({ sandbox: "off" });
  const plan = { setup: "pwd | grep -v /[.]", tasks: [ADD] };
  expect(await world.run(plan)).toMatchObject({ exit: 2, stderr: expect.stringContaining("Set XDG_CACHE_HOME") });
  world.env.XDG_CACHE_HOME = path.join(world.home, "cache");
  expect(await world.run(plan)).toMatchObject({ exit: 0 });
});
