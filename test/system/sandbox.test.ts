import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { execaSync } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { processesWith, uniqueNap } from "../support/processes.js";
import { requireProgram } from "../support/programs.js";
import { World, until, writeFiles } from "../support/world.js";

const NOBODY = "65534";

function sandboxedWorld(user = "the tester") {
  const bwrap = requireProgram("bwrap", "Install it with: apt-get install bubblewrap");
  const world = new World().config({ sandbox: "required" });
  const isRoot = process.getuid() === 0;
  // Whoever runs the tests, the other kind of user is played in a user namespace.
  if (user !== "the tester" && (user === "root") !== isRoot) {
    const id = user === "root" ? "0" : NOBODY;
    const rights = user === "root" ? ["--cap-add", "ALL"] : ["--cap-drop", "ALL"];
    world.wrapper = [bwrap, "--dev-bind", "/", "/", "--unshare-user", "--uid", id, "--gid", id, ...rights];
  }
  return world;
}

/** A script that notes which of these paths it can write, and which it can read. */
function probe(world, writes, reads) {
  const lines = [
    ...Object.entries(writes).map(
      ([name, file]) => `if (echo x >> "${file}") 2> /dev/null; then echo "writes ${name}"; fi`,
    ),
    ...Object.entries(reads).map(
      ([name, file]) => `if grep -q . "${file}" 2> /dev/null; then echo "reads ${name}"; fi`,
    ),
  ];
  writeFiles(world.folder, { "probe.sh": `{\n${lines.join("\n")}\n} > "$OUT/$1"\n` });
  return {
    as: (who) => `bash ${world.folder}/probe.sh ${who}`,
    found: (who) => fs.readFileSync(path.join(world.out, who), "utf8").trim().split("\n"),
  };
}

test.each(["root", "another user"])(
  "for %s, each process writes only its own places and reads no secret (I7, I9)",
  async (user) => {
    const world = sandboxedWorld(user).config({ link: ["data"] });
    const { home, repo } = world;
    const secrets = [".ssh/id", ".aws/credentials", ".netrc", ".codex/auth.json", ".claude/.credentials.json"];
    writeFiles(home, Object.fromEntries(secrets.map((name) => [name, "dummy"])));
    world.write({ "r0.countersign.tgz": "dummy" });
    world.write({ ".env": "A=1", "data/rows": "1", ".git/countersign/cluster/executor.json": "dummy" });
    const { as, found } = probe(
      world,
      {
        checkout: "probed.txt",
        tmp: "$TMPDIR/probed",
        cache: "$(dirname $npm_config_cache)/probed",
        writable: "$OUT/probed",
        device: "/dev/null",
        login: `${home}/.claude/probed`,
        home: `${home}/.gitconfig`,
        objects: "$(cat .git/objects/info/alternates)/probed",
        log: world.logFile(),
        link: "data/rows",
        "the private index": "$COUNTERSIGN_CHECKOUT/../git/probed",
      },
      {
        link: "data/rows",
        log: world.logFile(),
        plan: `${repo}/plan.yaml`,
        config: `${repo}/countersign.config.json`,
        ".env": `${repo}/.env`,
        "an export": `${repo}/r0.countersign.tgz`,
        cluster: `${repo}/.git/countersign/cluster/executor.json`,
        "the private git directory": "$COUNTERSIGN_CHECKOUT/../git/HEAD",
        "an auditor's checkout": "$COUNTERSIGN_CHECKOUT/../../auditor-0/git/HEAD",
        ...Object.fromEntries(secrets.map((name) => [name, `${home}/${name}`])),
      },
    );
    // A stand-in for Claude Code's program, which probes and then gives up.
    world.config({ agents: { claude: { command: ["bash", "-c", as("agent"), "--"] } } });
    const result = await world.run({
      setup: `${as("setup")}; rm probed.txt`,
      tasks: [
        { id: "a", run: as("run"), gate: as("gate") },
        { id: "b", needs: ["a"], agent: "claude", gate: "true" },
      ],
    });
    expect(result.tasks, result.stderr).toMatchObject([{ status: "done" }, {}]);

    const own = ["writes checkout", "writes tmp", "writes cache", "writes writable", "writes device"];
    for (const who of ["setup", "run", "gate"]) expect(found(who), who).toEqual([...own, "reads link"]);
    expect(found("agent")).toEqual([...own, "writes login", "reads link", "reads .claude/.credentials.json"]);
  },
);

test.each([
  ["points into", "echo $npm_config_cache > deps/a", "grep -x $npm_config_cache deps/a"],
  [
    "puts a program into",
    "mkdir -p $XDG_CACHE_HOME; touch deps/a $XDG_CACHE_HOME/browser",
    "ls $XDG_CACHE_HOME/browser",
  ],
])(
  "each role runs a setup that %s its package caches, and takes no copy of the other's (I7)",
  async (_, install, check) => {
    const plan = { setup: `mkdir deps; ${install}`, tasks: [{ id: "a", run: `${check}; touch a`, gate: check }] };
    expect(await sandboxedWorld().run(plan)).toMatchObject({ exit: 0, tasks: [{ findings: [] }] });
  },
);

test("the network is usable, and /tmp is new for each checkout", async () => {
  const server = net.createServer((socket) => socket.end("pong\n")).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await until(() => server.listening);
  const { port } = server.address() as net.AddressInfo;
  const name = `/tmp/left-${uniqueNap()}`;
  const run = `cat < /dev/tcp/127.0.0.1/${port} > a.txt; head -c 1 /dev/urandom > ${name}`;
  const gate = `grep pong a.txt; test ! -e ${name}; touch ${name} /dev/shm/x`;
  expect(await sandboxedWorld().run([{ id: "a", run, gate }])).toMatchObject({ exit: 0, tasks: [{ findings: [] }] });
  expect(fs.existsSync(name)).toBe(false);
});

test("a process that is out of time may clean up; none outlives it, or a killed run, however it detaches (I10)", async () => {
  const [first, second] = [uniqueNap(), uniqueNap()];
  const detach = (nap) => `(env -i "$(command -v setsid)" /bin/sleep ${nap} > /dev/null 2>&1 &)`;
  const world = sandboxedWorld().plan([
    {
      id: "a",
      run: `${detach(first)}; trap ': > "$OUT/tidied"' TERM; sleep 300 & wait`,
      gate: ": a",
      timeout: "2s",
      attempts: 1,
    },
    { id: "b", run: `${detach(second)}; touch "$OUT/up"; sleep 300`, gate: ": b" },
  ]);
  const child = world.cli("run", "plan.yaml", "-j1");
  await until(() => fs.existsSync(path.join(world.out, "up")));
  expect([processesWith(first), fs.existsSync(path.join(world.out, "tidied"))]).toEqual([[], true]);
  child.kill("SIGKILL");
  await until(() => processesWith(second).length === 0);
});

test("a checkout that was left read-only is used again by a user who is not root", async () => {
  const lock = "mkdir -p junk/deep /tmp/junk/deep; touch junk/deep/file; chmod -R a-w junk /tmp/junk";
  const tasks = [{ id: "a", run: "touch a.txt", gate: `test ! -e junk; ${lock}` }];
  const world = sandboxedWorld("another user");
  const result = await world.run(tasks);
  execaSync("chmod", ["-R", "u+w", world.folder]);
  expect(result).toMatchObject({ exit: 0, validation: { status: "passed" } });
});
