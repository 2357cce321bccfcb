import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { World } from "../support/world.js";

const COUNT = 'echo x >> "$OUT/installs"';
const INSTALL = `${COUNT}; mkdir -p node_modules/{left,right}; cp package.json node_modules/left/index.js; echo right > node_modules/right/index.js`;
const FILES = { ".gitignore": "node_modules\ndist\n", "package.json": "one\n", "src/a.txt": "a\n" };
const installs = (world) => fs.readFileSync(path.join(world.out, "installs"), "utf8").length / 2;

/** Tasks that each need the one before. */
const chain = (...tasks) =>
  tasks.map((task, index) => ({
    id: `t${index}`,
    needs: index > 0 ? [`t${index - 1}`] : [],
    run: `touch t${index}.txt`,
    gate: `: ${index}`,
    attempts: 1,
    ...task,
  }));

test("setup runs once, however many checkouts start at once", async () => {
  const world = new World(FILES);
  const tasks = ["a", "b", "c", "d"].map((id) => ({
    id,
    run: `cp node_modules/left/index.js ${id}`,
    gate: `cmp ${id} node_modules/left/index.js`,
  }));
  expect(await world.run({ setup: `sleep 0.3; ${INSTALL}`, tasks })).toMatchObject({ exit: 0 });
  expect(installs(world)).toBe(1);
});

test("nothing that an agent or a gate does to the installed files reaches the next one (I7)", async () => {
  const world = new World(FILES);
  const pristine = 'test "$(cat node_modules/*/*)" = "$(printf "one\\nright")" -a "$(ls -A node_modules | wc -l)" = 2';
  const meddling = [
    "cp -p node_modules/left/index.js t; echo two > node_modules/left/index.js; touch -r t node_modules/left/index.js; rm t",
    "cd node_modules; mv left swap; mv right left; mv swap right; touch .extra",
    'rm -r node_modules; ln -s "$OUT" node_modules',
    "chmod 0 node_modules/left/index.js node_modules/right",
    "true",
  ];
  const tasks = meddling.map((meddle, index) => ({
    run: `${pristine}; touch t${index}; ${meddle}`,
    gate: `${pristine}; ${meddle}`,
  }));
  expect(await world.run({ setup: INSTALL, validation: [pristine], tasks: chain(...tasks) })).toMatchObject({
    exit: 0,
  });
  expect(installs(world)).toBe(1);
});

test("setup runs again when a manifest changes, or a source file that it builds from", async () => {
  const world = new World(FILES);
  const tasks = chain(
    { run: "echo two > package.json", gate: "grep two node_modules/left/index.js" },
    { run: "echo changed > src/a.txt", gate: "grep changed dist/all" },
    { run: "echo added > src/b.txt", gate: "grep added dist/all" },
  );
  const result = await world.run({ setup: `${INSTALL}; mkdir dist; cat src/* > dist/all`, tasks });
  expect(result).toMatchObject({ exit: 0, tasks: [{ findings: [] }, { findings: [] }, { findings: [] }] });
});

test.each([
  ["a new file", "test -e src/flag", "touch src/flag"],
  ["a removed file", "test ! -e src/a.txt", "rm src/a.txt"],
  ["a new folder", "ls plugins/*.js", "mkdir plugins; touch plugins/a.js"],
  ["what git lists", "git ls-files | grep new", "touch src/new"],
])("setup runs again when its script looks at %s without reading it", async (_, look, run) => {
  const world = new World({ ...FILES, "setup.sh": `${INSTALL}; if ${look}; then touch node_modules/seen; fi\n` });
  const tasks = chain({ run, gate: "test -e node_modules/seen" });
  expect(await world.run({ setup: "bash setup.sh", tasks })).toMatchObject({ exit: 0 });
});

test("a later run copies only the files that differ, and leaves no more copies behind", async () => {
  const world = new World(FILES);
  const setup = `${INSTALL}; cp "$OUT/installs" node_modules/left/count`;
  const run = 'cmp node_modules/left/count "$OUT/installs"; touch t';
  const findInHome = (end) =>
    fs
      .readdirSync(world.home, { recursive: true })
      .flatMap((name) => (name.endsWith(end) ? `${world.home}/${name}` : []));
  const seen = new Set();
  for (const id of ["r1", "r2"]) {
    expect(await world.run({ setup, tasks: chain({ run }) }, "--id", id)).toMatchObject({ exit: 0 });
    const [installed, copied] = findInHome("right/index.js")
      .sort()
      .map((file) => fs.statSync(file));
    expect(copied.mtimeMs).toBeCloseTo(installed.mtimeMs, 1);
    seen.add(`${findInHome("record.json").length} ${copied.ino} ${copied.birthtimeMs}`);
  }
  expect([installs(world), seen.size]).toEqual([2, 1]);
});

test("without a sandbox, what spells out its checkout's path is not moved to another", async () => {
  const world = new World(FILES).config({ sandbox: "off" });
  const here = 'test "$(cat node_modules/where)" = "$PWD"';
  const together = (id) => `touch "$OUT/${id}"; until test -f "$OUT/a" -a -f "$OUT/b"; do sleep 0.05; done`;
  const tasks = ["a", "b"].map((id) => ({
    id,
    run: `${here}; ${together(id)}; touch ${id}`,
    gate: here,
    attempts: 1,
    timeout: "60s",
  }));
  expect(await world.run({ setup: "mkdir node_modules; pwd > node_modules/where", tasks })).toMatchObject({ exit: 0 });
});

test("a setup that leaves nothing in the checkout runs every time", async () => {
  const world = new World(FILES);
  expect(await world.run({ setup: COUNT, tasks: chain({}) })).toMatchObject({ exit: 0 });
  // The base, the task, its gate and the final validation.
  expect(installs(world)).toBe(4);
});

test("setup runs again once a file that it looked for is there", async () => {
  const setup = "mkdir -p dist; if test -f extra.txt; then cp extra.txt dist; fi";
  const tasks = chain({ run: "echo x > extra.txt", gate: "test -f dist/extra.txt" });
  expect(await new World(FILES).run({ setup, tasks })).toMatchObject({ exit: 0 });
});
