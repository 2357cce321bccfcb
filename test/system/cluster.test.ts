// Workers as on other machines, TLS, and the server that the tests fetch. The agent is scripted.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { ClusterWorld, chain, hears } from "../support/cluster.js";
import { unpackServer } from "../support/nats-server.js";
import { EXECUTABLE, requireProgram } from "../support/programs.js";
import { World, rulesOf, writeFiles } from "../support/world.js";

const RELAY = fileURLToPath(new URL("support/loopback-relay.js", import.meta.url));

/**
 * Starts a worker with a network namespace, a home and a working folder of its own. The repository and the user's home
 * are empty folders there, and the server's port is all that it can reach.
 */
async function elsewhere(world, { url, credentials }, role, { files = {}, env = {} } = {}) {
  const bwrap = requireProgram("bwrap", "Install it with: apt-get install bubblewrap");
  const [machine, port] = [path.join(world.folder, role), new URL(url).port];
  const [home, work, socket] = ["home", "work", "nats.sock"].map((name) => path.join(machine, name));
  // In a folder that agents may use, so only the worker's own care hides it.
  const login = path.join(world.out, `${role}.json`);
  fs.copyFileSync(path.join(credentials, `${role}.json`), login);
  writeFiles(home, { ".keep": "" });
  writeFiles(work, { ".keep": "", ...files });
  const way = net.createServer((inner) => {
    const outer = net.connect({ port: Number(port), host: "127.0.0.1", noDelay: true });
    for (const end of [inner, outer]) end.on("error", () => [inner, outer].forEach((one) => one.destroy()));
    inner.pipe(outer).pipe(inner);
  });
  await once(way.listen(socket), "listening");
  const namespace = ["--dev-bind", "/", "/", "--tmpfs", world.repo, "--tmpfs", world.home, "--unshare-net"];
  const ending = ["--unshare-pid", "--proc", "/proc", "--die-with-parent"];
  const serve = ["node", EXECUTABLE, "serve", role, "--nats", url, "--credentials", login];
  const options = { cwd: work, env: { ...world.env, HOME: home, ...env }, extendEnv: false, reject: false };
  const child = execa(bwrap, [...namespace, ...ending, "node", RELAY, socket, port, ...serve], options);
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await child;
    way.close();
  });
  await hears(child, /takes jobs/);
}

test("workers that cannot see the repository get its commits and the policies, and use their own keys and files", async () => {
  const history = randomBytes(5_000_000);
  const world = await ClusterWorld.open({ ".gitignore": "local.txt\nout.dat\n", "large.bin": history });
  world.agent(async ({ brief: { phase, task, attempt }, propose, write, report, fs }) => {
    if (phase === "propose") return propose(task.id);
    const { OUT, REPO, TEAM_TOKEN } = process.env;
    const seen = {
      repository: fs.existsSync(`${REPO}/.git`),
      login: await fs.promises.readFile(`${OUT}/executor.json`).then(
        ({ length }) => length > 0,
        () => false,
      ),
      key: TEAM_TOKEN === "the-key-of-the-executor",
      copied: fs.readFileSync("local.txt", "utf8"),
      large: fs.statSync("large.bin").size,
    };
    await write(task.id, task.id === "b" && attempt === 1 ? "TODO\n" : JSON.stringify(seen));
    if (task.id === "a") console.log("a long transcript\n".repeat(20_000));
    report();
  });
  world.write({
    "local.txt": "the user's",
    "words.ts": 'export const word: string = "TODO";',
    "policy.ts": `import { word } from "./words.ts";
export default { name: "no-todo", result: ({ changes }) => changes.filter(({ added }) => added.includes(word)).map(({ path }) => ({ message: path })) };`,
  });
  world.config({ policies: ["./policy.ts"], copy: ["local.txt"], secrets: ["TEAM_TOKEN"] });
  world.env.REPO = world.repo;
  const cluster = await world.up("--executors", "0", "--auditors", "0");
  await Promise.all([
    elsewhere(world, cluster, "executor", {
      files: { "local.txt": "the executor's" },
      env: { TEAM_TOKEN: "the-key-of-the-executor" },
    }),
    elsewhere(world, cluster, "auditor", { files: { "local.txt": "the auditor's" } }),
  ]);

  const gated = (task) => ({ ...task, attempts: 2, gate: `${task.gate} && grep auditor local.txt` });
  const run = "head -c 2000000 /dev/urandom >x; head -c 5000000 /dev/urandom >out.dat";
  const beside = { id: "x", files: ["x"], run, artifacts: ["out.dat"], gate: "test $(wc -c <out.dat) = 5000000" };
  const { exit, tasks, stderr } = await world.run([...chain("a", "b").map(gated), beside], "--cluster");
  expect(exit, stderr).toBe(0);
  const seen = { repository: false, login: false, key: true, copied: "the executor's", large: history.length };
  expect(JSON.parse(world.landed("b"))).toEqual(seen);
  expect([rulesOf(tasks[1]), world.git("show", `${tasks[1].kept[0]}:b`)]).toEqual([["no-todo"], "TODO"]);
  expect((await world.cli("show", "a", "--full")).stdout).toContain("a long transcript");
  expect(await world.cli("verify")).toMatchObject({ exitCode: 0 });
  expect(world.git("fsck", "--no-dangling")).toBe("");
});

test.each([
  ["SHA-256", (world) => world.git("init", "-qb", "main", "--object-format=sha256")],
  ["shallow", (world, origin) => world.git("clone", "-q", "--depth=1", `file://${origin}`, ".")],
])("workers mirror a %s repository", async (kind, make) => {
  const world = await ClusterWorld.open();
  world.commit({ second: "2" });
  const origin = path.join(world.folder, "origin");
  fs.renameSync(world.repo, origin);
  fs.mkdirSync(world.repo);
  make(world, origin);
  if (kind !== "shallow") world.commit({ second: "2" });
  const { url } = await world.config({}).up("--executors", "0", "--auditors", "0");
  await Promise.all(["executor", "auditor"].map((role) => world.serve(role, url)));
  const tasks = ["x", "y"].map((id) => ({ id, files: [id], run: `cp second ${id}`, gate: `git log && test -s ${id}` }));
  expect(await world.run(tasks, "--cluster")).toMatchObject({ exit: 0 });
  expect(world.subjects().sort()).toEqual(["x", "y"]);
});

test("LFS files reach workers that keep mirrors, and those that an agent makes come back", async () => {
  requireProgram("git-lfs", "Install it with: apt-get install git-lfs");
  const world = await ClusterWorld.open();
  world.git("lfs", "install", "--local", "--skip-repo");
  world.commit({ ".gitattributes": "*.bin filter=lfs -text\n", "old.bin": "old\n" });
  const { url } = await world.up("--executors", "0", "--auditors", "0");
  await Promise.all(["executor", "auditor"].map((role) => world.serve(role, url)));
  const task = { id: "x", run: "sed s/old/new/ old.bin >new.bin", gate: "grep -x old old.bin && grep -x new new.bin" };
  expect(await world.run([task], "--cluster")).toMatchObject({ exit: 0 });
  expect(world.landed("new.bin")).toContain("oid sha256:");
  expect(world.git("cat-file", "--filters", "countersign/r1:new.bin")).toBe("new");
});

test("with TLS, a worker joins only if it trusts the server's certificate", async () => {
  const openssl = requireProgram("openssl", "Install it with: apt-get install openssl");
  const world = await ClusterWorld.open();
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => path.join(world.folder, name));
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  await execa(openssl, [...request.split(" "), "-out", cert, "-keyout", key]);
  const { url, credentials } = await world.up("--executors", "0", "--tls-cert", cert, "--tls-key", key);
  expect(url).toMatch(/^tls:/);
  const wary = await world.json("serve", "executor", "--nats", url, "--credentials", `${credentials}/executor.json`);
  expect(wary).toMatchObject({ exit: 4, error: expect.stringContaining("--tls-ca") });
  await world.serve("executor", url, "--tls-ca", cert);
  expect(await world.run(chain("a"), "--cluster")).toMatchObject({ exit: 0 });
});

test("the tests can unpack Debian's nats-server for themselves", async () => {
  const file = await unpackServer(path.join(new World().folder, "server"));
  expect((await execa(file, ["--version"])).stdout).toMatch(/^nats-server: v2\./);
});

test("workers get the user's refs; they apply a filter where they have it, and else store nothing", async () => {
  const world = await ClusterWorld.open({ ".gitattributes": "*.txt filter=turn\n" });
  for (const way of ["clean", "smudge"]) world.git("config", `filter.turn.${way}`, "tr a-z n-za-m");
  world.git("switch", "-qc", "other");
  world.commit({ "other.md": "" });
  world.git("tag", "-am", "A release", "v1.0");
  world.git("switch", "-q", "main");
  const cluster = await world.up("--executors", "0", "--auditors", "0");
  await elsewhere(world, cluster, "auditor");
  await world.serve("executor", cluster.url);
  const gate = "git describe other | grep v1.0; git diff --name-only main other | grep other.md";
  const plan = { validation: ["true"], tasks: [{ id: "a", run: "echo first > a.md", gate, attempts: 1 }] };
  expect(await world.run(plan, "--cluster")).toMatchObject({ exit: 0 });

  world.plan([{ id: "b", run: "echo second > b.txt", gate: "true", attempts: 1 }]);
  const stopped = await world.json("run", "plan.yaml", "--id", "r2", "--cluster");
  expect(stopped).toMatchObject({ exit: 4, stderr: expect.stringContaining("A filter that .gitattributes names") });
  const [saved] = world.git("for-each-ref", "--format=%(refname)", "refs/countersign/r2/_jobs").split("\n");
  expect(world.git("show", `${saved}:b.txt`)).toBe("frpbaq");
});
