// A checkout treats refs and files as the user's own git does.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { World, rulesOf } from "../support/world.js";

const task = (id, run, gate = "true", more = {}) => ({ id, run, gate, attempts: 1, ...more });
const listChanged = (world) => world.git("diff", "--name-only", "main", "countersign/r1").split("\n");
const ROT13 = "tr a-z n-za-m";

test("each checkout gets the user's refs afresh, and none of a run's", async () => {
  const world = new World();
  const head = world.git("rev-parse", "HEAD");
  const many = Array.from({ length: 3000 }, (_, number) => `${head} refs/tags/build-${number}\n`);
  world.write({ ".git/packed-refs": many.join("") });
  world.git("tag", "-am", "A release", "v1.0");
  for (const ref of ["heads/größe", "remotes/origin/main", "remotes/origin/countersign/old", "stash"])
    world.git("update-ref", `refs/${ref}`, "HEAD");
  world.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main");
  const look = "git for-each-ref --format='%(refname)' | grep -v /build-";
  const gate =
    "git describe | grep ^v1.0-; git diff --name-only origin/HEAD | grep txt; test $(git tag | wc -l) = 3001";
  const result = await world.run([
    task("alters", "git tag -d v1.0; git branch mine; git branch -D main; touch a.txt", gate),
    task("looks", `${look} > refs.txt`, gate, { needs: ["alters"] }),
  ]);
  expect(result, result.stderr).toMatchObject({ exit: 0 });
  expect(world.landed("refs.txt").split("\n")).toEqual(
    ["heads/größe", "heads/main", "remotes/origin/HEAD", "remotes/origin/main", "tags/v1.0"].map(
      (ref) => `refs/${ref}`,
    ),
  );
});

test("the repository's settings for its disk, and its own ignore rules, apply", async () => {
  const world = new World({ ".gitignore": "build/\n", "run.sh": "", "Name.txt": "text\n" });
  fs.symlinkSync("run.sh", path.join(world.repo, "link"));
  world.git("add", "link");
  world.git("commit", "-qm", "Add a link");
  world.write({ ".mine": "*.log\n", ".git/info/exclude": "*.tmp\n" });
  const settings = { ignorecase: "true", filemode: "false", symlinks: "false", excludesfile: ".mine" };
  for (const [name, value] of Object.entries(settings)) world.git("config", `core.${name}`, value);
  const run = "mkdir Build; touch Build/out.js a.log a.tmp a.txt; chmod +x run.sh; mv Name.txt name.txt";
  expect(await world.run([task("a", run, "test ! -L link")])).toMatchObject({ exit: 0 });
  expect(world.git("diff", "--name-status", "--no-renames", "main", "countersign/r1").split("\n")).toEqual([
    "D\tName.txt",
    "A\ta.txt",
    "A\tname.txt",
  ]);
});

test("a file that git calls modified in a fresh clone counts only when it is edited", async () => {
  const world = new World({ "crlf.bat": "a\r\nb\r\n", "mixed.bat": "a\r\nb\n", "edited.bat": "a\r\n" });
  world.commit({ ".gitattributes": "*.bat text eol=crlf\n" });
  const result = await world.run({
    setup: "touch *.bat",
    validation: ["true"],
    tasks: [
      task("leaves", "touch *.bat a.txt", "touch *.bat", { files: ["a.txt"] }),
      task("edits", String.raw`printf 'b\r\n' > edited.bat`, "echo c >> crlf.bat", { files: ["edited.bat"] }),
    ],
  });
  expect(result).toMatchObject({
    exit: 0,
    tasks: [{ findings: [] }, { findings: [{ rule: "gate-rewrites", actual: "crlf.bat" }] }],
  });
  expect(listChanged(world)).toEqual(["a.txt", "edited.bat"]);
});

function createFilteredWorld() {
  const world = new World({ "filter.sh": `${ROT13}\n`, ".gitattributes": "private/** filter=vault\n" });
  for (const way of ["clean", "smudge"]) world.git("config", `filter.vault.${way}`, "sh ./filter.sh");
  world.commit({ "private/old.txt": "first\n" });
  return world;
}

test("the repository's filter applies, in the user's version of its script", async () => {
  const world = createFilteredWorld();
  const run = "echo cat > filter.sh; echo second > private/new.txt";
  const result = await world.run([task("a", run, "grep first private/old.txt; grep second private/new.txt")]);
  expect(result, result.stderr).toMatchObject({ exit: 0 });
  expect(world.landed("private/new.txt")).toBe("frpbaq");
});

test("a file is not stored as plain text when its encrypting filter is taken away, or fails", async () => {
  const world = createFilteredWorld();
  const result = await world.run([task("a", "rm .gitattributes; echo second > private/new.txt")]);
  expect(result.tasks.map(rulesOf)).toEqual([["secrets"]]);
  expect(world.git("show", `${result.tasks[0].kept[0]}:private/new.txt`)).not.toContain("second");

  world.git("config", "filter.vault.smudge", "false --password=open-sesame");
  const failing = await world.json("run", "plan.yaml", "--id", "r2");
  expect(failing).toMatchObject({ exit: 4, stderr: expect.stringContaining("A filter that .gitattributes names") });
  expect(failing.stderr).not.toContain("open-sesame");
});

test("a message's own trailers stay trailers", async () => {
  const world = new World();
  await world.run([task("a", "touch a.txt", "true", { commit: "Add a\n\nSigned-off-by: Test <test@example.com>" })]);
  expect(world.git("log", "-1", "--format=%(trailers:keyonly,separator=%x20)", "countersign/r1")).toBe(
    "Signed-off-by Countersign-Run Countersign-Task Countersign-Log",
  );
  expect(await world.json("verify")).toMatchObject({ exit: 0 });
});

test.each(["main", "countersign/r2"])("retry --from takes a conflict that was resolved by merging %s", async (ref) => {
  const world = new World({ "log.txt": "old\n" });
  await world.run([task("first", "touch a.txt"), task("second", "echo mine >> log.txt", "true", { needs: ["first"] })]);
  world.commit({ "log.txt": "old\ntheirs\n" });
  await world.json("fork", "--onto", "main", "--id", "r2");
  const { tasks } = await world.json("resume");
  world.git("switch", "-qc", "fix", tasks[1].kept[0]);
  expect(() => world.git("merge", ref)).toThrow(/CONFLICT/);
  world.commit({ "log.txt": "old\ntheirs\nmine\n" });
  await world.json("retry", "second", "--from", "fix");
  expect(await world.json("resume")).toMatchObject({ exit: 0 });
  expect(world.git("rev-parse", "countersign/r2^{tree}")).toBe(world.git("rev-parse", "fix^{tree}"));
});
