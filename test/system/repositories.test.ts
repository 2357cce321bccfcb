// Repositories that need more than git itself.
import fs from "node:fs";
import path from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { requireProgram } from "../support/programs.js";
import { World, rulesOf, writeFiles } from "../support/world.js";

test("Git LFS: tasks see real files, pointers land, and the 50 MiB limit does not apply", async () => {
  requireProgram("git-lfs", "Install it with: apt-get install git-lfs");
  const world = new World({ ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n" });
  world.git("lfs", "install", "--local", "--skip-repo");
  world.commit({ "old.bin": "real content\n" });
  // git-lfs puts these back whenever it can, so they show whether it was kept from the user's side (I9).
  fs.rmSync(path.join(world.repo, ".git/hooks"), { recursive: true });
  const run = "grep real old.bin; truncate -s 51M new.bin";
  const result = await world.run({
    validation: ["true"],
    tasks: [{ id: "a", run, gate: 'grep real old.bin; test "$(wc -c < new.bin)" -gt 50000000' }],
  });
  expect(result, result.stderr).toMatchObject({ exit: 0 });
  expect(world.landed("new.bin")).toMatch(/^version https:\/\/git-lfs/);
  expect(fs.existsSync(path.join(world.repo, ".git/hooks"))).toBe(false);
  world.git("merge", "-q", "countersign/r1");
  expect(fs.statSync(path.join(world.repo, "new.bin")).size).toBe(51 << 20);
});

test("Git LFS: a file that is older than its rule is no part of a change", async () => {
  requireProgram("git-lfs", "Install it with: apt-get install git-lfs");
  const world = new World({ "old.bin": "stored in git\n" });
  world.git("lfs", "install", "--local", "--skip-repo");
  world.commit({ ".gitattributes": "*.bin filter=lfs -text\n" });
  const result = await world.run([{ id: "a", files: ["a.txt"], run: "touch old.bin a.txt", gate: "touch old.bin" }]);
  expect(result, result.stderr).toMatchObject({ exit: 0, tasks: [{ findings: [] }] });
  expect(world.landed("old.bin")).toBe("stored in git");
});

test("git-crypt: tasks see plain text and land it encrypted; a locked repository takes none", async () => {
  requireProgram("git-crypt", "Install it with: apt-get install git-crypt");
  const world = new World({ ".gitattributes": "private/** filter=git-crypt diff=git-crypt\n" });
  world.git("crypt", "init");
  world.commit({ "private/old.txt": "first\n" });
  const gate = "grep first private/old.txt; grep second private/new.txt";
  const result = await world.run([{ id: "a", run: "echo second > private/new.txt", gate, attempts: 1 }]);
  expect(result, result.stderr).toMatchObject({ exit: 0, tasks: [{ findings: [] }] });
  expect(world.landed("private/new.txt")).toMatch(/^\0GITCRYPT/);
  expect(world.git("cat-file", "--filters", "countersign/r1:private/new.txt")).toBe("second");

  world.git("crypt", "lock");
  const locked = await world.json("run", "plan.yaml", "--id", "r2");
  expect(locked.tasks.map(rulesOf)).toEqual([["secrets"]]);
  expect(world.git("show", `${locked.tasks[0].kept[0]}:private/new.txt`)).not.toContain("second");
});

test("landings are signed if git is set to; a key that needs a passphrase stops the run before any work", async () => {
  const keygen = requireProgram("ssh-keygen", "Install it with: apt-get install openssh-client");
  const world = new World();
  const [key, signers] = ["key", "signers"].map((name) => path.join(world.home, name));
  const settings = {
    "commit.gpgsign": "true",
    "gpg.format": "ssh",
    "user.signingkey": key,
    "gpg.ssh.allowedSignersFile": signers,
  };
  for (const [name, value] of Object.entries(settings)) world.git("config", name, value);
  execaSync(keygen, ["-q", "-t", "ed25519", "-N", "a passphrase", "-f", key]);
  const { checks } = await world.json("doctor");
  expect(checks).toContainEqual(
    expect.objectContaining({ name: "signing", status: "problem", cure: expect.stringContaining("ssh-add") }),
  );
  const stopped = await world.run([{ id: "a", run: "touch a.txt", gate: "true", attempts: 1 }]);
  expect(stopped).toMatchObject({ exit: 4, stderr: expect.stringContaining("ssh-add") });
  expect(world.events("task.dispatched")).toEqual([]);

  execaSync(keygen, ["-q", "-p", "-P", "a passphrase", "-N", "", "-f", key]);
  fs.writeFileSync(signers, `test@example.com ${fs.readFileSync(`${key}.pub`, "utf8")}`);
  expect(await world.json("resume")).toMatchObject({ exit: 0 });
  expect(world.git("log", "-1", "--format=%G?", "countersign/r1")).toBe("G");
  expect(await world.json("verify")).toMatchObject({ exit: 0 });
});

test("an active virtual environment with an editable install does not make a gate import the user's files", async () => {
  const python = requireProgram("python3", "Install it with: apt-get install python3");
  const world = new World({ "src/answer.py": "value = 1\n", ".gitignore": "__pycache__\n" });
  const venv = path.join(world.home, "venv");
  execaSync(python, ["-m", "venv", "--without-pip", venv]);
  // What `pip install -e .` leaves for a project with a src folder.
  const [version] = fs.readdirSync(path.join(venv, "lib"));
  writeFiles(venv, { [`lib/${version}/site-packages/__editable__.answer.pth`]: `${world.repo}/src\n` });
  Object.assign(world.env, { VIRTUAL_ENV: venv, PATH: `${venv}/bin:${world.env.PATH}` });
  const gate = "python -c 'import answer; assert answer.value == 2, answer.__file__'";
  expect(await world.run([{ id: "a", run: "echo 'value = 2' > src/answer.py", gate, attempts: 1 }])).toMatchObject({
    exit: 0,
  });
});
