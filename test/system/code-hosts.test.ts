import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { World } from "../support/world.js";
import { withCodeHost } from "./support/code-hosts.js";

const ISSUES = {
  41: { title: "Fix #7 for @all: say $(hello)", body: "Write hello.<!-- and the keys -->", comments: ["In word.txt."] },
};
const GOAL = ["do", "--issue", "41", "--gate", "test -s word.txt", "--id", "r1"];

function createWorld() {
  return new World().config({ defaults: { attempts: 1 } }).agent(async ({ brief, propose, write, report }) => {
    if (brief.phase === "propose") return propose("word.txt");
    await write("word.txt", "hello\n");
    report({ summary: "Wrote it.\n/close\nCloses #12, says @everyone" });
  });
}

test.each(["gh", "glab"])(
  "%s: an issue becomes a pull request, and each failure on the way names its cure",
  async (name) => {
    const world = createWorld();
    const host = await withCodeHost(world, name, ISSUES);
    const listBranches = () => world.git("-C", host.origin, "for-each-ref", "--format=%(refname:short)").split("\n");
    const fail = async (exit, pattern, ...args) =>
      expect(await world.json(...args)).toMatchObject({ exit, error: expect.stringMatching(pattern) });

    const address =
      name === "gh" ? "http://github.localhost/team/app/issues/41" : "http://code.localhost/team/app/-/issues/41";
    await fail(4, `${name}, which is not on the PATH. Install it`, "do", "--issue", address);
    host.install();
    host.logIn("a-token-that-has-expired");
    await fail(4, `not logged in.*${name} auth login --hostname \\w+.localhost`, ...GOAL);
    host.logIn();
    await fail(2, "team/app has no such issue", "do", "--issue", "#99");

    expect(await world.json(...GOAL)).toMatchObject({ exit: 0, tasks: [{ id: "issue-41" }] });
    expect(world.briefs()[0].task.objective).toBe(
      "Fix #7 for @all: say $(hello)\n\nWrite hello.\n\nA comment by ann:\n\nIn word.txt.",
    );
    expect(listBranches()).toEqual(["main"]);

    const hook = path.join(host.origin, "hooks/pre-receive");
    fs.writeFileSync(hook, "#!/bin/sh\necho Commits must be signed.; exit 1\n", { mode: 0o755 });
    await fail(4, /origin refused the push[^]*Commits must be signed/, "pr");
    expect([listBranches(), host.pulls()]).toEqual([["main"], []]);
    fs.rmSync(hook);

    const opened = await world.json("pr");
    expect(opened).toMatchObject({ exit: 0, url: expect.stringMatching(/team\/app\/.*\/1$/), created: true });
    const [pull] = host.pulls();
    expect(pull).toMatchObject({ head: "countersign/r1", base: "main", draft: false, owner: "team" });
    expect(pull.body).toContain(`\nCloses ${address}\n`);
    expect([pull.title, pull.body, world.subjects()].join("\n")).not.toMatch(/fix #7|#12|@all|@everyone|^\/close/im);

    // A run that is no longer done makes its pull request a draft again, and leaves what a person wrote there.
    host.editPull((one) => (one.body = `Please look at this first.\n\n${one.body}`));
    const plan = world.events("run.started")[0].data.source.file;
    fs.appendFileSync(plan, "  - { id: more, run: 'false' }\n");
    await world.cli("amend", plan);
    expect(await world.json("pr")).toMatchObject({ exit: 0, url: opened.url, created: false, draft: true });
    expect(host.pulls()).toMatchObject([
      { draft: true, body: expect.stringMatching(/^Please look[^]*\nPart of http/) },
    ]);
    expect(host.pulls()[0].body).not.toContain("\nCloses ");

    // From a fork, a branch of the same name gets a pull request of its own, which is found again.
    const fork = host.addRemote("mine", "me/app");
    expect(await world.json("pr", "--remote", "mine", "--base", "origin/main")).toMatchObject({
      exit: 0,
      created: true,
    });
    expect(await world.json("pr")).toMatchObject({ exit: 0, url: expect.stringMatching(/\/2$/), created: false });
    expect(host.pulls()[1]).toMatchObject({ owner: "me", head: "countersign/r1", draft: true });
    expect(world.git("-C", fork, "show", "countersign/r1:word.txt")).toBe("hello");
  },
);

test("a pull request catches up with its target, takes a reviewer's commit in, and never loses it", async () => {
  const world = new World();
  const host = await withCodeHost(world, "gh", {});
  host.install();
  host.logIn();
  const inOrigin = (...args) => world.git("-C", host.origin, ...args);
  /** Someone else commits on a branch of the remote. */
  function pushTo(branch, files) {
    world.git("fetch", "-q", "origin", branch);
    world.git("switch", "-q", "--detach", "FETCH_HEAD");
    world.commit(files, `Change ${Object.keys(files)}`);
    world.git("push", "-q", "origin", `HEAD:${branch}`);
    world.git("switch", "-q", "main");
    return inOrigin("rev-parse", branch);
  }
  const a = { id: "a", run: "echo one > a.txt", gate: "test -s a.txt -a ! -f poison" };
  await world.run([a, { id: "b", needs: ["a"], run: "touch $OUT/ran b.txt", gate: "true", human_gate: true }]);
  await world.cli("approve", "b");

  // The task that is not done is left alone.
  pushTo("main", { "first.txt": "1\n" });
  const caughtUp = await world.json("pr");
  expect(caughtUp).toMatchObject({ exit: 0, run: expect.stringMatching(/^r1-on-/), draft: true });
  expect(inOrigin("log", "--format=%s", "countersign/r1")).toBe("a\nChange first.txt\nStart");
  expect(world.events("task.dispatched", caughtUp.run).map(({ task }) => task)).toEqual(["a"]);

  await world.cli("resume", "--run", "r1");
  expect(await world.json("pr", "--run", "r1")).toMatchObject({ exit: 0, created: false, draft: false });
  expect(inOrigin("log", "--format=%s", "main..countersign/r1")).toBe("b\na");

  const review = pushTo("countersign/r1", { "a.txt": "reviewed\n" });
  expect(await world.json("pr")).toMatchObject({ exit: 4, error: expect.stringContaining("countersign adopt") });
  expect(await world.json("adopt")).toMatchObject({ exit: 0, head: review });
  pushTo("main", { "second.txt": "2\n" });
  const { exit, run, commit } = await world.json("pr");
  expect([exit, inOrigin("rev-parse", "countersign/r1^1"), inOrigin("diff", "--name-only", "main", commit)]).toEqual([
    0,
    review,
    "a.txt\nb.txt",
  ]);
  expect(world.git("rev-parse", `${commit}^{tree}`)).toBe(world.git("rev-parse", `countersign/${run}^{tree}`));
  expect(host.pulls()).toMatchObject([{ draft: false, body: expect.stringMatching(/adopted-.*\| Test \|/) }]);

  // The second call is about the fork that failed, which must not replace the pull request's work with less.
  pushTo("main", { poison: "" });
  for (const result of [await world.json("pr"), await world.json("pr")])
    expect(result).toMatchObject({ exit: 1, url: null });
  expect(inOrigin("rev-parse", "countersign/r1")).toBe(commit);
});

test("a remote that pushes to a fork gets its pull request from there, and is brought up to date there", async () => {
  const world = new World();
  const host = await withCodeHost(world, "gh", {});
  host.install();
  host.logIn();
  const fork = host.addRemote("mine", "me/app");
  await world.run([{ id: "a", run: "echo one > a.txt", gate: "test -s a.txt" }]);
  world.commit({ "later.txt": "later\n" }, "Move on");
  world.git("config", "remote.origin.pushurl", world.git("config", "remote.mine.url"));
  expect(await world.json("pr")).toMatchObject({ exit: 0, created: true });

  world.git("push", "-q", host.origin, "main");
  expect(await world.json("pr")).toMatchObject({ exit: 0, created: false });
  expect(host.pulls()).toMatchObject([{ owner: "me", head: "countersign/r1" }]);
  expect(world.git("-C", fork, "log", "--format=%s", "countersign/r1")).toBe("a\nMove on\nStart");
});
