import { expect, test } from "vitest";
import { Git } from "../../../services/git/git.js";
import { readCommit, readFileAt } from "../../../services/git/objects.js";
import { World } from "../../support/world.js";

test("one process answers many reads at once, whatever the names and sizes", async () => {
  const files = {
    "a b": "spaces",
    "line\nbreak": "newline",
    é: "accent",
    empty: "",
    "big/file": "x\n".repeat(300_000),
  };
  const world = new World(files);
  const git = new Git(world.repo);
  const { tree } = await readCommit(git, world.git("rev-parse", "HEAD"));
  const absent = ["no\nsuch é", "big", "../outside", "/etc/passwd", "nul\0byte"];
  const names = Object.keys(files).flatMap((name, index) => [name, absent[index]]);

  const read = await Promise.all(names.map(async (name) => (await readFileAt(git, tree, name))?.toString()));
  expect(read).toEqual(names.map((name) => files[name]));
});

test("it sees later commits, also after git gc, and says so when one is missing", async () => {
  const world = new World();
  const git = new Git(world.repo);
  await expect(readCommit(git, "1".repeat(40))).rejects.toThrow(/has no commit 1111/);
  world.commit({ later: "" }, "Later");
  world.git("gc", "-q");
  expect(await readCommit(git, world.git("rev-parse", "HEAD"))).toMatchObject({ message: "Later" });
});
