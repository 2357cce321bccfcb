import fs from "node:fs";
import path from "node:path";
import { BadInput } from "../../src/base/errors.js";
import { computeSha256 } from "../../src/base/hash.js";
import { LIMITS } from "../../src/base/limits.js";
import { toCanonicalPath } from "../config/user-files.js";
import { openRepository, resolveCommit } from "../git/repository.js";
import { RunStore } from "../log/store.js";
import { writeDurably } from "../system/durable.js";
import { type RunPlanOptions, runPlanSource } from "./run.js";
import type { DrivenRun } from "./running/drive.js";

/** Runs a plan that a program passed as an object. An equal plan, with the same id or else base, resumes its run. */
export async function runPlanObject(options: Omit<RunPlanOptions, "plan">, plan: object): Promise<DrivenRun> {
  const text = `${JSON.stringify(plan, undefined, 2)}\n`;
  if (Buffer.byteLength(text) > LIMITS.planBytes)
    throw new BadInput(`The plan is past the limit of ${LIMITS.planBytes / 2 ** 20} MiB. Split it.`);
  const repository = await openRepository(options.cwd);
  const origin = options.id ?? (await resolveCommit(repository.git, options.base ?? "HEAD"));
  const { folder } = new RunStore(toCanonicalPath(repository.gitDir));
  // The name is the run's default id, so two plans that start at once do not take the same one.
  const name = `plan-${computeSha256(`${origin}\n${text}`).slice(0, 12)}`;
  const file = path.join(folder, "plans", `${name}.json`);

  /** The file lets the run be amended. It is written only once the run has found no secret's value in it (I12). */
  function onCreated(): void {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    writeDurably(file, text);
  }

  return runPlanSource({ ...options, onCreated }, repository, { file, text, name });
}
