import { expect, test } from "vitest";
import { World } from "../support/world.js";

test("a person's commits on the run branch are audited and kept as they are, and the run and verify go on", async () => {
  const world = new World();
  const a = { id: "a", run: "echo one > a.txt", gate: "test -s a.txt" };
  await world.run([a, { id: "b", needs: ["a"], run: "touch b.txt", gate: "true", human_gate: true }]);
  await world.cli("approve", "b");
  expect((await world.json("adopt")).error).toContain("has a commit that the run lacks");

  world.git("switch", "-q", "countersign/r1");
  world.commit({ "a.txt": "" }, "Empty it");
  expect(await world.json("resume")).toMatchObject({
    exit: 4,
    error: expect.stringContaining("countersign adopt --run r1"),
  });
  expect((await world.cli("status")).stdout).toMatch(/Someone has moved countersign\/r1[^]*countersign adopt/);
  expect(await world.json("adopt", "--waive")).toMatchObject({ exit: 1, findings: [{ rule: "gate" }] });

  world.commit({ "a.txt": "two\n" }, "Fill it again");
  const tip = world.git("rev-parse", "HEAD");
  expect(await world.json("adopt")).toMatchObject({ exit: 0, status: "approved", head: tip, paths: ["a.txt"] });
  world.git("switch", "-q", "main");
  expect((await world.json("resume")).exit).toBe(0);
  expect([world.git("rev-parse", "countersign/r1~"), world.landed("a.txt")]).toEqual([tip, "two"]);
  expect(await world.json("verify")).toMatchObject({ ok: true, commits: 3 });

  world.commit({ "other.txt": "moved\n" }, "Move on");
  const { stdout } = await world.cli("status");
  expect(stdout).toMatch(/main has moved: it has 1 commit [^]*fork --onto main/);
  expect(stdout).not.toContain("git merge");
  await world.cli("fork", "--id", "r2", "--onto", "main");
  await world.cli("resume");
  const { tasks } = world.events("run.started", "r2")[0].data.plan;
  expect(tasks.at(-1)).toMatchObject({ id: `adopted-${tip.slice(0, 7)}`, needs: ["a"] });
  expect(world.subjects("r2")).toEqual(["a", "2 commits by Test", "b"]);
  expect(world.git("log", "-1", "--format=%(trailers:key=Co-authored-by)", "countersign/r2~")).toContain(
    "Test <test@example.com>",
  );
});

test("a fork does not bring back what an adopted merge took from main, and main has since removed", async () => {
  const world = new World();
  await world.run([{ id: "a", run: "echo one > a.txt", gate: "test -s a.txt" }]);
  world.commit({ "theirs.txt": "theirs\n" }, "Add theirs");
  world.git("switch", "-q", "countersign/r1");
  world.git("merge", "-qm", "Merge main", "main");
  world.commit({ "mine.txt": "mine\n" }, "Add mine");
  world.git("switch", "-q", "main");
  expect((await world.json("adopt")).exit).toBe(0);

  world.git("rm", "-q", "theirs.txt");
  world.git("commit", "-qm", "Remove theirs");
  await world.cli("fork", "--id", "r2", "--onto", "main");
  expect((await world.json("resume")).exit).toBe(0);
  expect(world.git("diff", "--name-only", "main", "countersign/r2")).toBe("a.txt\nmine.txt");
});

test("what a person merged from the target is gated, and is not judged as their change", async () => {
  const world = new World();
  world.git("init", "-q", "--bare", `${world.folder}/remote.git`);
  world.git("remote", "add", "origin", `${world.folder}/remote.git`);
  world.git("push", "-qu", "origin", "main");
  await world.run([{ id: "a", run: "echo one > a.txt", gate: "! grep -s bad theirs.txt" }]);
  function mergeMain(text) {
    world.commit({ "theirs.txt": text }, "Change theirs");
    world.git("push", "-q");
    world.git("switch", "-q", "countersign/r1");
    world.git("merge", "-qm", "Merge main", "main");
    world.git("switch", "-q", "main");
    return world.json("adopt");
  }
  expect(await mergeMain("bad\n")).toMatchObject({ exit: 1, findings: [{ rule: "gate" }] });
  expect((await world.cli("adopt")).stdout).toMatch(/\[gate\][^]*Refused/);
  expect(await mergeMain("good\n")).toMatchObject({ exit: 0, paths: [] });
  expect((await world.json("verify")).ok).toBe(true);
});

test("pr on a fork that lost work names the run to start again from", async () => {
  const world = new World();
  await world.run([{ id: "a", run: "echo one > a.txt", gate: "test ! -f bad.txt" }]);
  world.commit({ "bad.txt": "bad\n" }, "Break it");
  await world.cli("fork", "--id", "r2", "--onto", "main");
  await world.cli("resume");
  const { exitCode, stdout, stderr } = await world.cli("pr");
  expect([exitCode, stdout + stderr]).toEqual([1, expect.stringContaining("countersign pr --run r1 ")]);
});
