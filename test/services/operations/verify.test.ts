import fs from "node:fs";
import path from "node:path";
import { deflateSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { Git } from "../../../services/git/git.js";
import { verifyRun } from "../../../services/operations/verify.js";
import { World } from "../../support/world.js";

const BRANCH = "refs/heads/countersign/r1";
const PLAN = ["a", "b"].map((id) => ({ id, title: `Écrire ${id}`, run: `echo ${id} >${id}`, gate: `cat ${id}` }));
const VERIFIED = { ok: true, commits: 2, problems: [] };

/** Verifies the run, and says whether git was asked for a ref or an object. */
async function verify(cwd, log?) {
  const [object, attempt] = [vi.spyOn(Git.prototype, "readObject"), vi.spyOn(Git.prototype, "tryRun")];
  onTestFinished(() => void vi.restoreAllMocks());
  const result = await verifyRun({ cwd, log });
  const askedGit = object.mock.calls.length > 0 || attempt.mock.calls.some(([[verb]]) => verb !== "rev-parse");
  vi.restoreAllMocks();
  return { ...result, askedGit };
}

function writeCommit(world, content) {
  const file = path.join(world.out, "commit");
  fs.writeFileSync(file, content);
  return world.git("hash-object", "-w", "-t", "commit", file);
}

test("loose and packed commits and refs are read without git, from a linked worktree too", async () => {
  const world = new World();
  await world.run(PLAN);
  const linked = path.join(world.folder, "linked");
  world.git("worktree", "add", "-q", "--detach", linked);
  expect(await verify(world.repo)).toMatchObject({ ...VERIFIED, askedGit: false });
  world.git("gc", "-q");
  expect(await verify(world.repo)).toMatchObject({ ...VERIFIED, askedGit: false });
  expect(await verify(linked)).toMatchObject({ ...VERIFIED, askedGit: false });
});

test("shared, shallow and partial clones verify", async () => {
  const world = new World();
  const { log } = await world.run(PLAN);
  world.git("config", "uploadpack.allowFilter", "true");
  for (const flag of ["--shared", "--depth=2", "--filter=tree:0"]) {
    const clone = fs.mkdtempSync(path.join(world.folder, "clone-"));
    const source = flag === "--shared" ? world.repo : `file://${world.repo}`;
    world.git("clone", "-q", "--no-checkout", "-b", "countersign/r1", flag, source, clone);
    expect(await verify(clone, log), flag).toMatchObject({ ...VERIFIED, askedGit: flag === "--shared" });
  }
});

test("a SHA-256 repository verifies through git", async () => {
  const world = new World();
  fs.rmSync(path.join(world.repo, ".git"), { recursive: true });
  world.git("init", "-qb", "main", "--object-format=sha256");
  world.commit({ "README.md": "# Test\n" });
  await world.run(PLAN);
  expect(await verify(world.repo)).toMatchObject({ ...VERIFIED, askedGit: true });
  world.git("gc", "-q");
  expect(await verify(world.repo)).toMatchObject({ ...VERIFIED, askedGit: true });
});

test("commits with a signature header verify", async () => {
  const world = new World();
  // This stands in for gpg: git stores whatever it prints as the signature.
  const signer = path.join(world.out, "sign");
  const signature = String.raw`-----BEGIN PGP SIGNATURE-----\n\nAAAA\n-----END PGP SIGNATURE-----\n`;
  const script = `#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\nprintf '%b' '${signature}'\n`;
  fs.writeFileSync(signer, script, { mode: 0o755 });
  world.git("config", "gpg.program", signer);
  world.git("config", "commit.gpgsign", "true");
  const { head } = await world.run(PLAN);
  expect(world.git("cat-file", "commit", head)).toContain("gpgsig");
  expect(await verify(world.repo)).toMatchObject({ ...VERIFIED, askedGit: false });
});

test("a tip that is not UTF-8, a tag in the branch's place and an altered object are each reported", async () => {
  const world = new World();
  const { head } = await world.run(PLAN);
  const text = `${world.git("cat-file", "commit", head)}\n`;
  world.git("update-ref", BRANCH, writeCommit(world, Buffer.from(`${text}\xe9\n`, "latin1")));
  expect(await verify(world.repo)).toMatchObject({ problems: [expect.stringMatching(/was moved/)], askedGit: false });

  world.git("update-ref", "-d", BRANCH);
  world.git("update-ref", `refs/tags/${BRANCH}`, head);
  expect((await verify(world.repo)).problems).toEqual([expect.stringMatching(/is gone/)]);

  world.git("update-ref", BRANCH, head);
  const altered = Buffer.from(text.replace("author Test", "author Else"));
  const file = path.join(world.repo, ".git/objects", head.slice(0, 2), head.slice(2));
  fs.rmSync(file);
  fs.writeFileSync(file, deflateSync(Buffer.concat([Buffer.from(`commit ${altered.length}\0`), altered])));
  expect((await verify(world.repo)).problems).toEqual([expect.stringMatching(/is not in the repository/)]);
});
