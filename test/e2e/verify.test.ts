import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { World } from "../support/world.js";

const touch = (id, needs = []) => ({ id, needs, run: `echo ${id} >${id}`, gate: `cat ${id}` });

test("verify passes an honest run and names each kind of tampering", async () => {
  const world = new World();
  const { head, log } = await world.run([touch("a"), touch("b", ["a"])]);
  const [whole, events] = [fs.readFileSync(log, "utf8"), world.events()];
  const lines = whole.split("\n");
  const point = (commit) => world.git("update-ref", "refs/heads/countersign/r1", commit);
  const cutAfter = ({ seq }) => fs.writeFileSync(log, `${lines.slice(0, seq).join("\n")}\n`);
  const problems = async () => {
    const { exit, problems } = await world.json("verify");
    expect(exit).toBe(problems.length > 0 ? 1 : 0);
    fs.writeFileSync(log, whole);
    point(head);
    return problems.join("\n");
  };
  expect(await world.json("verify")).toMatchObject({ exit: 0, ok: true, commits: 2, hash: events.at(-1).hash });

  point(world.git("commit-tree", "-p", head, "-m", "Extra", `${head}^{tree}`));
  expect(await problems()).toMatch(/the branch was moved/);
  point(`${head}~`);
  expect(await problems()).toMatch(/the branch was moved/);
  fs.writeFileSync(log, lines.with(1, lines[1].replace('"slot":0', '"slot":1')).join("\n"));
  expect(await problems()).toMatch(/damaged at event 2:/);
  cutAfter(world.events("task.landed")[1]);
  expect(await problems()).toMatch(/but it once had/);

  fs.rmSync(path.join(path.dirname(log), "tasks.json"));
  cutAfter(world.events("task.landed")[0]);
  expect(await problems()).toMatch(/or the log was cut/);
  // This is how a crash between moving the branch and logging it leaves a run.
  cutAfter(world.events("report.validated")[1]);
  expect(await problems()).toBe("");

  const { output } = world.events("gate.finished")[0].data.evidence[0];
  fs.writeFileSync(path.join(path.dirname(log), "blobs", output), "all tests pass");
  expect(await problems()).toMatch(/was altered/);
});
