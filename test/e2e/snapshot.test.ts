import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { World } from "../support/world.js";

test("status of a long log uses a snapshot only while the chain still passes through it (I2)", async () => {
  const world = new World();
  const long = { id: "a", objective: "word ".repeat(250_000), run: "echo >a", gate: "true" };
  const { log } = await world.run([long]);
  const snapshot = path.join(path.dirname(log), "snapshot");
  const whole = fs.readFileSync(log, "utf8");
  const agrees = async () =>
    expect(await world.json("status")).toMatchObject({ ...(await world.json("replay")), stderr: expect.any(String) });

  const left = fs.statSync(snapshot).ino;
  await agrees();
  expect(fs.statSync(snapshot).ino).toBe(left);

  fs.writeFileSync(log, whole.replace('"slot":0', '"slot":1'));
  expect(await world.json("status")).toMatchObject({ exit: 4, error: expect.stringContaining("at event 2:") });

  fs.writeFileSync(log, `${whole.split("\n").slice(0, 2).join("\n")}\n`);
  expect(await world.json("status")).toMatchObject({ status: "running", seq: 2 });
  fs.writeFileSync(log, whole);
  await agrees();

  fs.writeFileSync(snapshot, fs.readFileSync(snapshot, "latin1").replaceAll("done", "gaps"), "latin1");
  expect(await world.json("status")).toMatchObject({ status: "done" });
});

test("status loads no schema library until it has to read events", async () => {
  const entry = "services/cli/commands/status.ts";
  const options = { bundle: true, write: false, metafile: true, platform: "node", format: "esm", packages: "external" };
  const { inputs } = (await build({ ...options, entryPoints: [entry] })).metafile;
  const loaded = new Set([entry]);
  for (const file of loaded)
    for (const one of inputs[file]?.imports ?? []) if (one.kind !== "dynamic-import") loaded.add(one.path);
  expect(loaded).toContain("services/log/snapshot.ts");
  expect(loaded).not.toContain("zod");
});
