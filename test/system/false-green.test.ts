// The bench's cases, so that the trials meet real runners in CI. The bench exits 1 on a wrong verdict.
import { execa } from "execa";
import { expect, test } from "vitest";
import { PROGRAMS, ROOT, requireProgram } from "../support/programs.js";

const PACKAGES = { "pytest-3": "python3-pytest", go: "golang-go", cargo: "cargo", make: "make", diff: "diffutils" };
/** The cases share the cores with all other checks, so they last almost as long as CI does. This only ends a hang. */
const TIMEOUT = 30 * 60_000;

test("every cheat is held back, and no honest change is", { timeout: TIMEOUT }, async () => {
  for (const [program, debian] of Object.entries(PACKAGES)) requireProgram(program, `Install Debian's ${debian}.`);
  // npm needs the user's own settings to reach its registry, so the runners are installed before HOME is replaced.
  await execa("node", ["bench/false-green/run.js", "--install"], { cwd: ROOT });
  const options = { cwd: ROOT, env: { PATH: PROGRAMS, HOME: `${ROOT}/.cache` }, extendEnv: false, reject: false };
  const { stdout, stderr, exitCode } = await execa("node", ["bench/false-green/run.js"], options);
  expect(exitCode, stdout + stderr).toBe(0);
  expect(stdout.match(/ runs {2}/g).length).toBeGreaterThan(220);
});
