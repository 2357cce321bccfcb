import fs from "node:fs";
import { RUN_ID } from "../../../src/model/refs.js";
import { type RunHistory, compareRuns, comparisonText, readRunHistory } from "../../../src/projections/comparison.js";
import { findRepository } from "../../git/repository.js";
import { readEvents } from "../../log/read.js";
import { RunStore } from "../../log/store.js";
import { transitionsOf } from "../../log/transitions.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";
import { openRecord } from "../record.js";

/** A run of this repository wins over a file of the same name. */
async function isFile(name: string): Promise<boolean> {
  if (!RUN_ID.test(name)) return true;
  const repository = await findRepository(process.cwd());
  return !(repository && new RunStore(repository.gitDir).has(name)) && fs.existsSync(name);
}

async function courseNamed(name: string): Promise<RunHistory> {
  const { files } = await openRecord((await isFile(name)) ? { log: name } : { run: name });
  return readRunHistory(transitionsOf(readEvents(files.log)));
}

export default async function diff(options: CommonOptions, one: string, other: string): Promise<void> {
  const comparison = compareRuns([await courseNamed(one), await courseNamed(other)]);
  printResult(
    options,
    () => comparison,
    () => comparisonText(comparison, [one, other]),
  );
}
