// Imitates on Linux what a Mac has: no /proc, and an old bash. None of this has run on a Mac.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { PROGRAMS, requireProgram } from "../support/programs.js";
import { World } from "../support/world.js";

/** Loads the code as on a system without /proc. The real `ps` still reads it. */
async function loadWithoutProc() {
  requireProgram("ps", "Install it with: apt-get install procps");
  const { existsSync } = fs;
  const hidden = vi
    .spyOn(fs, "existsSync")
    .mockImplementation((file) => file !== "/proc/self/stat" && existsSync(file));
  const modules = [
    await import("../../services/system/identity.js"),
    await import("../../services/cluster/local/down.js"),
  ];
  hidden.mockRestore();
  return Object.assign({}, ...modules);
}

test("without /proc, only a process whose start time matches is signalled (I10)", async () => {
  const { identifyProcess, isAlive, stopProcesses } = await loadWithoutProc();
  const child = spawn("sleep", ["600"]);
  onTestFinished(() => void child.kill());
  const ours = { ...identifyProcess(child.pid), role: "executor", name: "executor-1" };
  expect(ours.born).toMatch(/^\w{3} \w{3} \d+ [\d:]{8} \d{4}$/);

  const [earlier, unknown] = [
    { ...ours, born: "Mon Jan 1 00:00:00 2024" },
    { ...ours, born: undefined },
  ];
  await stopProcesses([earlier, unknown]);
  expect([ours, earlier, unknown].map(isAlive)).toEqual([true, false, true]);

  const [[, signal]] = await Promise.all([once(child, "exit"), stopProcesses([ours])]);
  expect([signal, isAlive(ours)]).toEqual(["SIGINT", false]);
});

test("an old bash gives way to a newer one on the PATH; alone, it is given no test that it would overlook", async () => {
  const world = new World().config({ sandbox: "off" });
  const bin = path.join(world.folder, "bin");
  fs.mkdirSync(bin);
  // This stand-in says that it is old, and passes every command.
  fs.writeFileSync(
    path.join(bin, "bash"),
    `#!/bin/sh\n[ "$1" = --version ] || exit 0\necho "GNU bash, version 3.2.57"\n`,
    { mode: 0o755 },
  );
  for (const name of ["git", "node"]) fs.symlinkSync(path.join(PROGRAMS, name), path.join(bin, name));
  world.env.PATH = bin;
  const plan = [{ id: "a", run: "touch a.txt", gate: "[[ -s a.txt ]]\ntrue", attempts: 1 }];
  expect(await world.run(plan)).toMatchObject({ exit: 2, stderr: expect.stringContaining("bash 4.1 or later") });
  expect((await world.json("doctor")).checks).toContainEqual(
    expect.objectContaining({ name: "bash", status: "warning" }),
  );

  world.env.PATH = `${bin}:${PROGRAMS}`;
  const result = await world.config({ sandbox: "required" }).run(plan);
  expect(result).toMatchObject({ exit: 1, tasks: [{ findings: [{ rule: "gate" }] }] });
});
