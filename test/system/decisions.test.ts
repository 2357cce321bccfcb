import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { EXECUTABLE } from "../support/programs.js";
import { World } from "../support/world.js";

test("a process of the run can reach neither way in for a decision (I7)", async () => {
  const world = new World().config({ sandbox: "required" });
  const approve = `node ${EXECUTABLE} -C ${world.repo} approve held`;
  const socket = path.join(path.dirname(world.logFile()), "decisions.sock");
  const tries = [approve, `(unset COUNTERSIGN_SLOT; ${approve})`, `test -e ${socket}`];
  const { exit, stderr } = await world.run([
    { id: "held", human_gate: true, run: "true", gate: "true", allow_empty: true },
    {
      id: "eager",
      run: tries.map((one) => `${one} 2>> "$OUT/reasons" || echo refused >> "$OUT/tries"`).join("\n"),
      gate: "true",
      allow_empty: true,
    },
  ]);
  expect(exit, stderr).toBe(3);
  expect(fs.readFileSync(path.join(world.out, "tries"), "utf8")).toBe("refused\n".repeat(3));
  // The user's path leads to the task's checkout, whose git directory holds no run.
  expect(fs.readFileSync(path.join(world.out, "reasons"), "utf8")).toMatch(/has no run yet/);
  expect(world.events("task.approved")).toEqual([]);
});
