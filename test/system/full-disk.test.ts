import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { EXECUTABLE, requireProgram } from "../support/programs.js";
import { World } from "../support/world.js";

/** Runs a script in a namespace of its own, where `folder` is a disk of 8 MiB. `cs` notes each exit code. */
async function onSmallDisk(world, folder, script) {
  const bwrap = requireProgram("bwrap", "Install it with: apt-get install bubblewrap");
  fs.mkdirSync(folder, { recursive: true });
  const cs = `cs() { node "${EXECUTABLE}" "$@" > /dev/null; echo "$1 $?"; }`;
  const args = ["--dev-bind", "/", "/", "--die-with-parent", "--size", `${8 << 20}`, "--tmpfs", folder];
  const env = { ...world.env, DISK: folder };
  return execa(bwrap, [...args, "bash", "-c", `${cs}\n${script}`], { cwd: world.repo, env, extendEnv: false });
}

/** Fills the small disk, the first time only. */
const FILL = 'if mkdir "$OUT/filled" 2> /dev/null; then head -c 9000000 /dev/zero > "$DISK/ballast" || true; fi';

test("a full disk under the checkouts uses up no attempt, and clean works on it", async () => {
  const world = new World().config({ sandbox: "off" });
  world.plan([{ id: "a", run: "echo a > a.txt", gate: `${FILL}; head -c 100000 /dev/zero > built`, attempts: 1 }]);
  const script = 'cs run plan.yaml --id r1; cs clean; rm "$DISK/ballast"; cs resume';
  const { stdout, stderr } = await onSmallDisk(world, path.join(world.home, ".cache"), script);
  expect(stdout, stderr).toBe("run 4\nclean 0\nresume 0");
  expect(stderr).toMatch(/The disk that holds .* is full/);
  expect([world.subjects(), world.events("attempt.failed")]).toEqual([["a"], []]);
});

test("a full disk under the log stops the run, and each task still lands once (I1)", async () => {
  const world = new World().config({ sandbox: "off" });
  world.plan(
    ["a", "b"].map((id) => ({ id, run: `${FILL}; echo ${id} | tee ${id}.txt`, gate: `: ${id}`, attempts: 1 })),
  );
  const script = 'cs run plan.yaml --id r1; cs resume; rm "$DISK/ballast"; cs resume; cs verify';
  const { stdout, stderr } = await onSmallDisk(world, path.join(world.repo, ".git/countersign"), script);
  expect(stdout, stderr).toBe("run 4\nresume 4\nresume 0\nverify 0");
  expect(stderr).toMatch(/no space left on device/i);
  expect(world.subjects().sort()).toEqual(["a", "b"]);
});

test("a result that a full disk cuts short exits 4", async () => {
  const world = new World();
  await world.run([{ id: "a", run: "touch a", gate: "true" }]);
  world.wrapper = ["bash", "-c", '"$@" > /dev/full', "bash"];
  expect(await world.cli("report")).toMatchObject({ exitCode: 4, stderr: expect.stringContaining("not written") });
});
