import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { World, rulesOf, writeFiles } from "../support/world.js";

const ADD = { id: "a", run: "echo a > a.txt", gate: "test -f a.txt", attempts: 1 };
const changed = (world) => world.git("diff", "--name-only", "--no-renames", "main", "countersign/r1").split("\n");

test("submodules are checked out from the user's copy, and an edit inside one is refused and kept", async () => {
  const [inner, library, world] = [new World({ "deep.txt": "deep\n" }), new World({ "lib.txt": "one\n" }), new World()];
  const withFiles = ["-c", "protocol.file.allow=always", "submodule", "-q"];
  for (const [holder, source, name] of [
    [library, inner, "inner"],
    [world, library, "vendor/lib"],
  ] as const) {
    holder.git(...withFiles, "add", source.repo, name);
    holder.git("commit", "-qm", "Add a submodule");
  }
  world.git(...withFiles, "update", "--init", "--recursive");
  const result = await world.run(
    [
      { ...ADD, id: "edit", run: "echo two > vendor/lib/lib.txt; echo e > e.txt", gate: "true" },
      {
        ...ADD,
        run: "cat vendor/lib/lib.txt vendor/lib/inner/deep.txt > a.txt",
        gate: "grep deep vendor/lib/inner/deep.txt",
      },
    ],
    "-j1",
  );
  expect(result.tasks).toMatchObject([
    { status: "failed", findings: [{ rule: "scope", path: "vendor/lib" }] },
    { status: "done" },
  ]);
  expect(changed(world)).toEqual(["a.txt"]);
  expect(world.landed("a.txt")).toBe("one\ndeep");
  expect(world.git("show", `${result.tasks[0].kept[0]}:vendor/lib.withheld`)).toContain("+two");
  expect(world.git("status", "--porcelain", "vendor")).toBe("");
});

test("a new file inside a submodule is refused and kept, unless setup made it or git ignores it", async () => {
  const [library, world] = [new World({ "lib.txt": "one\n" }), new World({ ".gitignore": "*.pyc\n" })];
  world.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.repo, "lib");
  world.git("commit", "-qm", "Add a submodule");
  const tasks = [
    { ...ADD, id: "new", run: "echo fresh > lib/new.txt; touch e.txt", gate: "true" },
    { ...ADD, run: "touch a.txt lib/cache.pyc" },
  ];
  const result = await world.run({ setup: "touch lib/built.o", tasks }, "-j1");
  expect(result.tasks).toMatchObject([
    { status: "failed", findings: [{ rule: "scope", path: "lib" }] },
    { status: "done" },
  ]);
  expect(world.git("show", `${result.tasks[0].kept[0]}:lib.withheld`)).toContain("+fresh");
});

test.each([
  ["SHA-256", (world) => world.git("init", "-qb", "main", "--object-format=sha256")],
  ["shallow", (world, origin) => world.git("clone", "-q", "--depth=1", `file://${origin.repo}`, ".")],
])("a %s repository merges and lands", async (_kind, make) => {
  const [world, origin] = [new World(), new World()];
  origin.commit({ "second.txt": "" });
  fs.rmSync(world.repo, { recursive: true });
  fs.mkdirSync(world.repo);
  make(world, origin);
  world.config({}).commit({ "third.txt": "" });
  const other = { id: "b", run: "git log --oneline > b.txt", gate: "git fsck --connectivity-only" };
  expect(await world.run([ADD, other])).toMatchObject({ exit: 0 });
  expect(changed(world)).toEqual(["a.txt", "b.txt"]);
});

test("line-ending attributes and the repository's own core.autocrlf apply as in the user's checkout", async () => {
  const world = new World({
    ".gitattributes": "*.bat text eol=crlf\n*.raw -text\n",
    "old.bat": "a\n",
    "old.raw": "a\r\n",
  });
  world.git("config", "core.autocrlf", "input");
  const run = String.raw`for name in new.bat new.raw new.txt; do printf 'b\r\n' > $name; done`;
  expect(
    await world.run([{ ...ADD, run, gate: String.raw`grep -q $'\r' old.bat && grep -q $'\r' new.bat` }]),
  ).toMatchObject({ exit: 0 });
  expect(changed(world)).toEqual(["new.bat", "new.raw", "new.txt"]);
  expect(changed(world).map((name) => world.git("cat-file", "-s", `countersign/r1:${name}`))).toEqual(["2", "3", "2"]);
});

test("odd names, nested repositories and changes of type all land as files", async () => {
  const world = new World({ "folder/a": "", file: "", "linked/a": "", "target/a": "", gone: "" });
  const run = String.raw`
    touch -- -rf 'a b' $'new\nline' 'é"*' ':(top)x' $'\xff\xfe' 'back\slash'
    git init -q empty && touch empty/kept
    git init -q outer && git init -q outer/inner && touch outer/inner/kept outer/kept
    git -C outer add kept && git -C outer commit -qm nested
    rm -r folder file linked gone && touch folder && mkdir file && touch file/a && ln -s target linked && mkfifo pipe`;
  const gate = String.raw`test -f $'\xff\xfe' -a -f $'new\nline' -a -f outer/inner/kept -a -L linked`;
  expect(await world.run([{ ...ADD, run, gate }])).toMatchObject({ exit: 0 });
  expect(world.git("ls-tree", "-r", "--name-only", "countersign/r1").split("\n").sort()).toEqual(
    [
      ...[
        "-rf",
        "a b",
        String.raw`"new\nline"`,
        String.raw`"\303\251\"*"`,
        ":(top)x",
        String.raw`"\377\376"`,
        String.raw`"back\\slash"`,
      ],
      ...["empty/kept", "outer/kept", "outer/inner/kept", "folder", "file/a", "linked", "target/a"],
    ].sort(),
  );
});

test("what copy, link and setup bring never lands, even once .gitignore is empty", async () => {
  const world = new World({ ".gitignore": ".env\ndata/\ncerts/\ndeps/\n*.log\n" });
  world.write({ ".env": "PORT=1\n", "data/rows.csv": "1\n", "certs/ca.pem": "ca\n" });
  world.config({ copy: [".env", "certs"], link: ["data"] });
  const present = "test -f .env -a -f data/rows.csv -a -f certs/ca.pem -a -f deps/lib";
  const run = `${present}; : > .gitignore; echo PORT=2 > .env; touch deps/more logs/README wanted.log`;
  const setup = "test -f .env; mkdir -p deps logs; touch deps/lib logs/setup.log";
  expect(await world.run({ setup, tasks: [{ ...ADD, run, gate: `${present}; grep PORT=1 .env` }] })).toMatchObject({
    exit: 0,
  });
  expect(changed(world)).toEqual([".gitignore", "logs/README", "wanted.log"]);
  expect(fs.readFileSync(path.join(world.repo, ".env"), "utf8")).toBe("PORT=1\n");
});

test("copy and link refuse what is missing, committed or outside the repository", async () => {
  const { exit, stderr } = await new World().config({ copy: ["nothing", "README.md"], link: ["../out"] }).run([ADD]);
  expect(exit).toBe(2);
  expect(stderr).toMatch(/nothing, which does not exist.*README.md, which is committed.*out, which is no path inside/s);
});

test("without a sandbox, inherited variables point a gate at its own checkout, not the user's (I14)", async () => {
  const world = new World({ "src/lib.py": "old\n", "bin/tool": "#!/bin/sh\necho old\n" }).config({ sandbox: "off" });
  writeFiles(world.repo, { ".venv/bin/python": "" });
  world.plan([
    {
      ...ADD,
      run: "echo new > src/lib.py; sed -i s/old/new/ bin/tool; chmod +x bin/tool",
      gate: 'grep new "${PYTHONPATH##*:}/lib.py" && tool | grep new && git show HEAD:src/lib.py | grep new && env > "$OUT/env"',
    },
  ]);
  const [gitDir, venv] = [path.join(world.repo, ".git"), path.join(world.repo, ".venv")];
  const inherited = { GIT_DIR: gitDir, GIT_WORK_TREE: world.repo, PYTHONPATH: `${world.repo}/src`, VIRTUAL_ENV: venv };
  Object.assign(world.env, inherited, { PATH: `${venv}/bin:${world.repo}/bin:${world.env.PATH}` });
  const result = await world.json("run", "plan.yaml");
  expect([result.exit, rulesOf(result.tasks[0])]).toEqual([0, []]);
  expect(fs.readFileSync(path.join(world.out, "env"), "utf8")).not.toContain(world.repo);
});
