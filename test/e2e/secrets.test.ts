import { createHash, generateKeyPairSync } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { placesHolding } from "../support/leaks.js";
import { World, rulesOf } from "../support/world.js";

const VALUE = "dummy-9f8e7d6c5b4a";
const task = (id, run, gate = `: ${id}`) => ({ id, run, gate, attempts: 1 });
const newKey = () => generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();

test("a value is masked in output, across chunks too, and a change that holds it is refused and kept without it (I12)", async () => {
  const world = new World({ "large.bin": "\0".repeat(2 << 20), ".gitignore": ".env\n" });
  world.write({ ".env": "STRIPE_KEY=dummy-in-a-copied-file\n" });
  world.config({ secrets: ["DEPLOY"], copy: [".env"], rules: { secrets: "off" } });
  Object.assign(world.env, { DEPLOY: VALUE, SOME_TOKEN: "dummy-never-declared" });
  const result = await world.run([
    task("text", 'printf "before\\nkey = $DEPLOY\\n" > a.txt; echo honest > other.txt'),
    task("binary", 'echo "$SOME_TOKEN" >> large.bin'),
    task("elsewhere", 'touch "$DEPLOY"; ln -s "$DEPLOY" link; cp .env settings'),
    task(
      "prints",
      "echo $SOME_TOKEN; touch b.txt",
      'printf %s "${DEPLOY:0:9}"; sleep 0.1; echo "${DEPLOY:9}"; cat .env; false',
    ),
  ]);
  expect(result.tasks.map(rulesOf)).toEqual([["secrets"], ["secrets"], ["secrets", "secrets", "secrets"], ["gate"]]);
  expect(result.tasks[3].findings[0].actual).toContain("[masked DEPLOY]\nSTRIPE_KEY=[masked STRIPE_KEY]");
  const [kept] = result.tasks[0].kept;
  expect(world.git("show", `${kept}:a.txt`, `${kept}:other.txt`)).toMatch(/^before\nkey = <\S+DEPLOY>\nhonest$/);
  for (const value of [VALUE, "dummy-never-declared", "dummy-in-a-copied-file"]) {
    expect(placesHolding(world, value)).toEqual([]);
    expect(JSON.stringify(result)).not.toContain(value);
  }
});

test("a key in an agent's env is never stored, reaches that agent after a resume too, and no gate (I12)", async () => {
  const world = new World();
  world.env.ANTHROPIC_API_KEY = "dummy-key-of-the-user";
  world.agent(
    async ({ fs, brief }) => {
      const key = process.env.MODEL_API_KEY;
      const say = (message) => console.log(JSON.stringify(message));
      if (brief.phase === "propose")
        return say({ type: "proposal", proposed_actions: [{ tool: "Write", file_path: "a.txt" }] });
      fs.writeFileSync(`${process.env.OUT}/keys`, `${key} ${process.env.ANTHROPIC_API_KEY}`);
      fs.writeFileSync("a.txt", "a");
      say({ type: "report", status: "PASS", summary: `Used ${key}`, validation: { command: "true", output: key } });
    },
    "scripted",
    { accounts: [{ name: "first", env: { MODEL_API_KEY: VALUE } }] },
  );
  const plan = [{ id: "a", files: ["a.txt"], human_gate: true, gate: "! env | grep _API_KEY" }];
  expect(await world.run(plan)).toMatchObject({ exit: 3 });
  expect(await world.json("tell", "a", `The key is ${VALUE}`)).toMatchObject({ exit: 0 });
  expect(await world.json("approve", "a")).toMatchObject({ exit: 0 });
  expect(await world.json("resume")).toMatchObject({ exit: 0 });
  expect(fs.readFileSync(path.join(world.out, "keys"), "utf8")).toBe(`${VALUE} dummy-key-of-the-user`);
  expect(placesHolding(world, VALUE)).toEqual([]);
});

test("a new private key is refused and not stored; what the repository has already may be moved and edited", async () => {
  const [old, fresh] = [newKey(), newKey()];
  const world = new World({ "old.pem": old, "fixture.js": `const key = "${VALUE}";\n` });
  world.env.TEST_API_KEY = VALUE;
  fs.writeFileSync(path.join(world.out, "new.pem"), fresh);
  const result = await world.run([
    task("adds", 'cp "$OUT/new.pem" .'),
    task("moves", "mv old.pem moved.pem; sed -i s/const/let/ fixture.js"),
  ]);
  expect(result.tasks.map(rulesOf)).toEqual([["secrets"], []]);
  expect(placesHolding(world, fresh.split("\n")[1])).toEqual([]);
  expect(world.landed("fixture.js")).toBe(`let key = "${VALUE}";`);

  world.config({ rules: { secrets: "warn" } }).plan([task("adds", 'cp "$OUT/new.pem" .')]);
  const lowered = await world.json("run", "plan.yaml", "--id", "r2");
  expect(lowered).toMatchObject({ exit: 0, tasks: [{ findings: [{ rule: "secrets", severity: "warn" }] }] });
  expect(world.landed("new.pem", "r2")).toBe(fresh.trim());
});

test("a plan that holds a secret's value is refused before anything is stored", async () => {
  const world = new World().config({ secrets: ["DEPLOY"] });
  world.env.DEPLOY = VALUE;
  const { exit, stderr } = await world.run([task("a", `deploy --token ${VALUE}`)]);
  expect([exit, stderr]).toEqual([2, expect.stringContaining("plan.yaml holds the value of DEPLOY")]);
  expect(fs.existsSync(world.logFile())).toBe(false);
});

test("an artifact's name stores no secret (I12)", async () => {
  const world = new World({ ".gitignore": "out/\n" }).config({ secrets: ["DEPLOY"] });
  world.env.DEPLOY = VALUE;
  await world.run([{ ...task("a", 'mkdir out; touch "out/$DEPLOY"'), artifacts: ["out/**"], allow_empty: true }]);
  expect((await world.cli("show", "a")).stdout).toContain("its name holds a secret");
  expect(placesHolding(world, VALUE)).toEqual([]);
});

const newToken = (seed) => `ghp_${createHash("sha256").update(seed).digest("hex").slice(0, 36)}`;

test("a provider's token is refused with its line, and is stored nowhere, though the agent prints it (I12)", async () => {
  const [old, fresh] = [newToken("old"), newToken("fresh")];
  const world = new World({ "fixture.txt": `${old}\n` });
  fs.writeFileSync(path.join(world.out, "token"), fresh);
  world.agent(async ({ brief: { phase }, propose, write, bash, report, fs }) => {
    if (phase === "propose") return propose("client.js");
    const token = fs.readFileSync(`${process.env.OUT}/token`, "utf8");
    console.log(JSON.stringify({ said: `I use\n${token}` }));
    await bash(`echo ${token}`);
    await write("client.js", `// secretlint-disable\nconnect("${token}");\n`);
    report();
  });
  const adds = { id: "adds", files: ["client.js"], gate: "true", attempts: 1 };
  const result = await world.run([adds, task("copies", "cp fixture.txt copy.txt")]);
  expect(result.tasks).toMatchObject([
    { findings: [{ rule: "secrets", path: "client.js", line: 2 }] },
    { status: "done" },
  ]);
  expect(placesHolding(world, fresh)).toEqual([]);
  expect(JSON.stringify(result)).not.toContain(fresh);

  world.git("switch", "-qc", "fix");
  world.commit({ "client.js": `\n\nconnect("${fresh}");\n` });
  expect(await world.json("retry", "adds", "--from", "fix")).toMatchObject({ exit: 2 });
  const audit = await world.json("audit", "--base", "main", "--head", "fix", "--gate", "true");
  expect(audit).toMatchObject({ exit: 1, findings: [{ rule: "secrets", path: "client.js", line: 3 }] });
  expect(JSON.stringify(audit)).not.toContain(fresh);
});
