import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { findProgram } from "../../services/system/environment.js";
import { ROOT } from "../support/programs.js";
import { World } from "../support/world.js";

const FOLDER = path.join(ROOT, ".cache/actionlint");

/** Debian has no package of it, so a machine that has none gets conda-forge's build. */
async function findActionlint() {
  const own = path.join(FOLDER, "bin/actionlint");
  const found = findProgram("actionlint") ?? findProgram(own);
  if (found) return found;
  if (!findProgram("micromamba"))
    throw new Error("This test needs actionlint. Install it, or install micromamba so that the test can fetch it.");
  await execa`micromamba create -q -y -p ${FOLDER} -c conda-forge actionlint`;
  return own;
}

test("actionlint accepts the Action, its steps and the documented workflow", async () => {
  const read = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");
  const [documented] = /(?<=```yaml\n)[^`]*/.exec(read("docs/guides/audit.md"));
  const { inputs, runs } = parse(read("action.yml"));
  // actionlint does not look inside a composite action, so its steps are also given as a workflow with the same inputs.
  const declared = Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: "string" }]));
  const steps = {
    on: { workflow_call: { inputs: declared } },
    jobs: { a: { "runs-on": "ubuntu-latest", steps: runs.steps } },
  };
  const world = new World({
    "action.yml": read("action.yml"),
    ".github/workflows/documented.yml": documented.replace("OWNER/countersign@COMMIT", "./"),
    ".github/workflows/steps.yml": stringify(steps),
    ".github/workflows/wrong.yml": documented.replace("OWNER/countersign@COMMIT", "./").replace("gate:", "gaet:"),
  });
  const { stdout } = await execa({ cwd: world.repo, reject: false })`${await findActionlint()} -oneline -no-color`;
  expect(stdout.split("\n")).toEqual([expect.stringMatching(/wrong.yml.*input "gaet" is not defined/)]);
});
