// Repositories that need more than git itself.
import fs from "node:fs";
import path from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { requireProgram } from "../support/programs.js";
import { World, writeFiles } from "../support/world.js";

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

test("landings are signed if git is set to; a signer that fails stops the run and loses nothing", async () => {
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
  expect(await world.run([{ id: "a", run: "touch a.txt", gate: "true", attempts: 1 }])).toMatchObject({ exit: 4 });

  execaSync(keygen, ["-q", "-t", "ed25519", "-N", "", "-f", key]);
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
