import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { setAside } from "../../services/harnesses/set-aside.js";
import { processesWith, uniqueNap } from "../support/processes.js";
import { World, until } from "../support/world.js";

const START = ["run", "plan.yaml", "--id", "r1"];
const writes = (id, more = {}) => ({
  id,
  run: `echo ${id} > ${id}.txt`,
  gate: `test -f ${id}.txt`,
  attempts: 1,
  ...more,
});
const WAIT = 'touch "$OUT/up"; until test -f "$OUT/go"; do sleep 0.05; done';
const isUp = (world) => until(() => fs.existsSync(path.join(world.out, "up")));
const go = (world) => fs.writeFileSync(path.join(world.out, "go"), "");

/** Lands a, and kills the run while a scripted agent is half way through b. */
async function killedMidway(world, plan = {}) {
  world.agent(async ({ fs, sleep }) => {
    if (!fs.existsSync(`${process.env.OUT}/up`)) {
      fs.writeFileSync("half.txt", `early ${process.env.DEPLOY ?? ""}`.trim());
      fs.writeFileSync(`${process.env.OUT}/up`, "");
      await sleep(300_000);
    }
    fs.writeFileSync("b.txt", "b");
    console.log(JSON.stringify({ type: "report", status: "PASS", validation: { command: "true", output: "ok" } }));
  });
  const b = { id: "b", needs: ["a"], mode: "direct", files: ["b.txt", "half.txt"], gate: "test -f b.txt", attempts: 1 };
  const child = world.plan({ ...plan, tasks: [writes("a"), b] }).cli(...START);
  await isUp(world);
  child.kill("SIGKILL");
  await child;
}

test("killed every few events, a run still lands each task once (I1, I4)", async () => {
  const world = new World().plan([writes("a"), writes("b", { needs: ["a"] }), writes("c")]);
  for (const stride of [3, 7, 5]) {
    const target = world.events().length + stride;
    const child = world.cli(...START);
    while (child.exitCode === null && world.events().length < target) await sleep(2);
    child.kill("SIGKILL");
    await child;
  }
  expect(await world.json(...START)).toMatchObject({ exit: 0 });
  expect(world.subjects().sort()).toEqual(["a", "b", "c"]);
  expect(await world.json("verify")).toMatchObject({ exit: 0 });
});

test("the agent goes on from its unfinished work, after a torn tail, git gc and stale locks (I8)", async () => {
  const world = new World();
  await killedMidway(world, { setup: "echo made > generated.txt" });
  fs.appendFileSync(world.logFile(), '{"v":1,"seq":');
  world.git("gc", "-q", "--prune=now");
  const locks = [".git/refs/heads/countersign/r1.lock", ".git/index.lock"];
  world.write(Object.fromEntries(locks.map((name) => [name, ""])));
  for (const name of locks) fs.utimesSync(path.join(world.repo, name), 1, 1);

  expect(await world.json("resume")).toMatchObject({ exit: 0, tasks: [{ attempts: 1 }, { attempts: 1 }] });
  expect(world.git("diff", "--name-only", "main", "countersign/r1")).toBe("a.txt\nb.txt\nhalf.txt");
  // The second lock is the user's, and is not ours to remove.
  expect(locks.map((name) => fs.existsSync(path.join(world.repo, name)))).toEqual([false, true]);
});

test("files that were set aside for an agent's start are not taken for deleted after a kill (I8)", async () => {
  const world = new World({ ".pi/settings.json": "{}\n" });
  await killedMidway(world);
  const cache = path.join(world.home, ".cache/countersign");
  const half = fs.readdirSync(cache, { recursive: true }).find((name) => String(name).endsWith("tree/half.txt"));
  setAside({ tree: path.dirname(path.join(cache, String(half))), defer() {} } as never, [".pi"]);
  expect(await world.json("resume")).toMatchObject({ exit: 0 });
  expect([world.landed("half.txt"), world.landed(".pi/settings.json")]).toEqual(["early", "{}"]);
});

test("unfinished work is not saved until it can be searched for the run's secrets (I12)", async () => {
  const world = new World().config({ secrets: ["DEPLOY"] });
  world.env.DEPLOY = "correct-horse";
  await killedMidway(world);
  delete world.env.DEPLOY;
  expect(await world.json("resume")).toMatchObject({ exit: 4, stderr: expect.stringContaining("searched for DEPLOY") });
  world.env.DEPLOY = "correct-horse";
  expect(await world.json("resume")).toMatchObject({ exit: 1, tasks: [{}, { findings: [{ rule: "secrets" }] }] });
  expect(world.git("log", "--all", "-p")).not.toContain("correct-horse");
});

test("damage other than a torn tail is named by event and left untouched; a moved branch stops the run", async () => {
  const world = new World();
  await killedMidway(world);
  const sound = fs.readFileSync(world.logFile(), "utf8");
  const damaged = sound.replace('"type":"task.landed"', '"type":"task.skipped"');
  fs.writeFileSync(world.logFile(), damaged);
  const { seq } = JSON.parse(sound.split("\n").find((line) => line.includes('"task.landed"')));
  expect(await world.json("resume")).toMatchObject({ exit: 4, error: expect.stringContaining(`event ${seq}:`) });
  expect(fs.readFileSync(world.logFile(), "utf8")).toBe(damaged);

  fs.writeFileSync(world.logFile(), sound);
  const head = world.git("rev-parse", "countersign/r1");
  world.git("branch", "-f", "countersign/r1", "main");
  expect(await world.json("resume")).toMatchObject({
    exit: 4,
    error: expect.stringContaining(`-f countersign/r1 ${head}`),
  });
  world.git("branch", "-f", "countersign/r1", head);
  // With the cache goes only what was never saved: the attempt's last phase.
  fs.rmSync(path.join(world.home, ".cache"), { recursive: true });
  expect(await world.json("resume")).toMatchObject({ exit: 0 });
  expect(world.subjects()).toEqual(["a", "b"]);
});

test("a cache that is deleted under a live run uses up no attempt", async () => {
  // In a sandbox $OUT would vanish too: it lies in /tmp, whose stand-in is in the cache.
  const world = new World().config({ sandbox: "off" }).plan([writes("a", { run: `${WAIT}; echo a > a.txt` })]);
  const child = world.cli(...START);
  await isUp(world);
  fs.rmSync(path.join(world.home, ".cache"), { recursive: true });
  go(world);
  expect(await child).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining("was deleted while it was in use"),
  });
  expect(await world.json("resume")).toMatchObject({ exit: 0, tasks: [{ attempts: 1 }] });
});

test("a run branch that is checked out is not moved under the user (I9)", async () => {
  const world = new World().plan([writes("a", { run: `${WAIT}; echo a > a.txt` })]);
  const child = world.cli(...START);
  await isUp(world);
  world.git("checkout", "-q", "countersign/r1");
  go(world);
  expect(await child).toMatchObject({ exitCode: 4, stderr: expect.stringContaining("is checked out") });
  world.git("checkout", "-q", "main");
  expect(await world.json("resume")).toMatchObject({ exit: 0 });
  expect(world.subjects()).toEqual(["a"]);
});

test("a pause of every process, longer than the timeout, is no timeout", async () => {
  const nap = uniqueNap();
  const world = new World().plan([writes("a", { run: `: ${nap}; ${WAIT}; echo a > a.txt`, timeout: "5s" })]);
  const child = world.cli(...START);
  await isUp(world);
  const signalAll = (name) => {
    for (const pid of [child.pid, ...processesWith(nap)]) if (fs.existsSync(`/proc/${pid}`)) process.kill(pid, name);
  };
  signalAll("SIGSTOP");
  await sleep(9000);
  signalAll("SIGCONT");
  await sleep(200);
  go(world);
  expect(await child).toMatchObject({ exitCode: 0 });
  expect(world.events("job.stopped")).toEqual([]);
});

test("without a sandbox, detached children end with their phase or with a killed run; a bystander lives (I10)", async () => {
  const [first, second] = [uniqueNap(), uniqueNap()];
  const world = new World()
    .config({ sandbox: "off" })
    .plan([
      writes("a", { run: `setsid env -i sleep ${first} > /dev/null 2>&1 & echo a > a.txt` }),
      writes("b", { needs: ["a"], run: `setsid sleep ${second} & setsid env -i sleep ${second} & ${WAIT}` }),
    ]);
  const child = world.cli(...START);
  await isUp(world);
  expect(processesWith(first)).toEqual([]);
  const cwd = fs.readlinkSync(`/proc/${processesWith(second)[0]}/cwd`);
  const bystander = spawn("sleep", ["300"], { cwd });
  onTestFinished(() => void bystander.kill());

  child.kill("SIGKILL");
  await until(() => processesWith(second).length === 0);
  expect(bystander).toMatchObject({ exitCode: null, signalCode: null });
});

test.each(["auto", "off"])(
  "with the sandbox %s, an agent that the system cannot start uses up no attempt",
  async (sandbox) => {
    const world = new World();
    const program = path.join(world.out, "agent");
    fs.writeFileSync(program, "#!/no/such/interpreter\n", { mode: 0o755 });
    world.config({ sandbox, agents: { broken: { harness: "text", command: [program] } } });
    expect(await world.run([{ id: "a", gate: "true" }])).toMatchObject({
      exit: 4,
      stderr: expect.stringContaining("Cannot start"),
    });
    expect(world.events("attempt.failed")).toEqual([]);
  },
);
