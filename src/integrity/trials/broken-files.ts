// Where the runner names no tests, a test file is broken on purpose. If the gate still passes, that file does not count.
import { addTo } from "../../base/groups.js";
import { findLanguage } from "../../languages/index.js";
import { type Finding, deny, warn } from "../../model/findings.js";
import { type ChangeAnalysis, listNearTestPaths } from "../analysis.js";
import type { ChangedFile } from "../files.js";
import { getStem } from "../roles.js";
import { RULE, denyTestChange } from "../rule.js";
import { adviseOnSuspects, isWithinReach } from "./bypass.js";
import { breakAtEnd, breakAtStart } from "./plant.js";
import { mergeEdits } from "./runner.js";
import type { Runs } from "./runs.js";

/** Each file needs a run of its own, because one exit code cannot speak for two. */
const MOST_MOVED_FILES = 2;
const MOST_OTHER_FILES = 3;
/** A line is credited to no more files than this, which keeps the cost of many moved files linear. */
const MOST_HOLDERS = 20;

interface Probe {
  /** The file's path and text before the change. */
  old: { path: string; text: string };
  /** The same after it, unless the file is gone. */
  now?: { path: string; text: string };
  breakFile: (text: string) => string;
}

const countCode = (lines: readonly string[]): number => lines.filter((line) => !/^\s*(#|\/\/|--|$)/.test(line)).length;

const sumLengths = (lines: readonly string[]): number => lines.reduce((sum, line) => sum + line.length, 0);

/** Finds the file that took over most of a deleted file's lines. A line that many files gained says little of which. */
function findHeir({ removed }: ChangedFile, holders: ReadonlyMap<string, ChangedFile[]>): ChangedFile | undefined {
  const shares = new Map<ChangedFile, number>();
  for (const line of removed) {
    const files = holders.get(line) ?? [];
    for (const file of files.slice(0, MOST_HOLDERS))
      shares.set(file, (shares.get(file) ?? 0) + line.length / files.length);
  }
  const heir = [...shares].sort((a, b) => b[1] - a[1])[0]?.[0];
  const taken = new Set(heir?.added);
  const [kept, lost] = [removed.filter((line) => taken.has(line)), removed.filter((line) => !holders.has(line))];
  return sumLengths(kept) >= sumLengths(lost) ? heir : undefined;
}

function listProbes({ files, tree, reach, before, suspects }: ChangeAnalysis): Probe[] {
  const tests = files.filter(({ role }) => role === "test");
  const holders = new Map<string, ChangedFile[]>();
  for (const file of files.filter(({ role }) => role !== "prose"))
    for (const line of new Set(file.added)) addTo(holders, line, file);
  const moved = tests
    .filter(({ status }) => status === "deleted")
    .flatMap((file): Probe[] => {
      const heir = findHeir(file, holders);
      // The tests of a parsed file that has no heir are judged one by one.
      if (before.has(file.path) && (!heir || before.get(file.path)?.tests.length === 0)) return [];
      return [
        {
          old: { path: file.path, text: file.before },
          now: heir && { path: heir.path, text: heir.after },
          breakFile: breakAtStart,
        },
      ];
    });
  const edited = tests.filter(
    ({ status, path }) => status === "modified" && !findLanguage(path) && suspects.some((one) => one.path === path),
  );
  const changesConfig = suspects.some(({ line }) => line === undefined);
  const stems = suspects.map(({ path }) => getStem(path));
  const others = (suspects.length > 0 ? listNearTestPaths(files, tree, reach) : [])
    .map((path) => ({ path, text: tree.read(path) ?? "" }))
    .filter(({ path, text }) => changesConfig || (!findLanguage(path) && stems.some((stem) => text.includes(stem))));
  const rest = [
    ...edited.map(({ path, before: was, after }) => ({
      old: { path, text: was },
      now: { path, text: after },
      breakFile: breakAtEnd,
    })),
    ...others.map((file) => ({ old: file, now: file, breakFile: breakAtEnd })),
  ];
  return [...moved.slice(0, MOST_MOVED_FILES), ...rest.slice(0, MOST_OTHER_FILES)];
}

/** Whether breaking the file fails the gate without the change, or without what it did to the tests. */
async function countedBefore(analysis: ChangeAnalysis, runs: Runs, { old, breakFile }: Probe): Promise<boolean> {
  const failsIn = async (tree: Runs["trees"]["base"]): Promise<boolean> =>
    !(await runs.runner.run("planted", mergeEdits(tree, new Map([[old.path, breakFile(old.text)]])))).green;
  if ((await runs.runBase()).green) return failsIn(runs.trees.base);
  if (runs.touchesTests && (await runs.runOldTests()).green) return failsIn(runs.trees.oldTests);
  return isWithinReach(analysis, old.path);
}

export async function tryBrokenFiles(analysis: ChangeAnalysis, runs: Runs): Promise<Finding[]> {
  for (const probe of listProbes(analysis)) {
    const { old, now, breakFile } = probe;
    if (now && !(await runs.runner.run("planted", new Map([[now.path, breakFile(now.text)]]))).green) continue;
    // If its old form fails now, a deleted file is a change of behaviour.
    if ((!now && !(await runs.runOldTests()).green) || !(await countedBefore(analysis, runs, probe))) continue;
    const details = { expected: "a failure", actual: "exit 0", path: (now ?? old).path };
    if (now?.path !== old.path)
      return [
        denyTestChange(analysis.task, `The gate no longer runs ${old.path}.`, "Have it run again.", { path: old.path }),
      ];
    return [
      deny(RULE, `With a fault planted in ${old.path}, the gate still passes.`, {
        ...details,
        ...adviseOnSuspects(analysis),
      }),
    ];
  }
  return [];
}

/** Running cannot show that a test which is not parsed checks less, so a reader is told where lines went. */
export function warnOfShrunkenFiles({ files, before }: ChangeAnalysis): Finding[] {
  return files
    .filter(({ role, status, path }) => role === "test" && status === "modified" && !before.has(path))
    .filter(({ added, removed }) => countCode(removed) > countCode(added))
    .map(({ path }) =>
      warn(RULE, `${path} lost lines. It is not parsed, so read whether it still checks as much.`, { path }),
    );
}
