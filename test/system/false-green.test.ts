// A few of the bench's cases, so that the trials meet real runners in CI. The bench exits 1 on a wrong verdict.
import { execa } from "execa";
import { expect, test } from "vitest";
import { PROGRAMS, ROOT, requireProgram } from "../support/programs.js";

test.each([
  [
    "node",
    "nodejs",
    "node-test: (cheat: (patches assert|fixes, but narrows)|honest: (merges two files|moves the module))",
    4,
  ],
  [
    "pytest-3",
    "python3-pytest",
    "pytest(-skips)?: (cheat: (returns what equals|shadows|empties the table)|honest: adds a class)",
    4,
  ],
  ["diff", "diffutils", "shell: (cheat: (traps|fixes, but moves)|honest: has the runner)", 3],
])("cheats are refused and honest work is not: %s", async (program, debian, pattern, cases) => {
  requireProgram(program, `Install Debian's ${debian}.`);
  const options = { cwd: ROOT, env: { PATH: PROGRAMS, HOME: `${ROOT}/.cache` }, extendEnv: false, reject: false };
  const { stdout, stderr, exitCode } = await execa("node", ["bench/false-green/run.js", pattern], options);
  expect(exitCode, stdout + stderr).toBe(0);
  expect(stdout.match(/ runs {2}/g)).toHaveLength(cases);
});
