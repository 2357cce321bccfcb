// Tells a file's role from its path alone. The files that a gate runs are found in test-config/reach.ts.
import { findLanguage, isTestPath } from "../languages/index.js";
import { TEST_FOLDER, TEST_NAME } from "../languages/test-paths.js";
import { RUNNERS, matchesAnyRunner } from "../runners/index.js";

export type FileRole = "source" | "test" | "fixture" | "test-config" | "prose";

const FIXTURE =
  /(^|\/)(__snapshots__|_*fixtures?_*|test[_-]?data|snapshots|goldens?|expected)\/|\.(snap|snapshot|golden|ambr|expected|approved\.\w+)$/;
const EXPECTATION = /(^|[/._-])(expected|golden|baseline|snapshots?|cases|vectors)[._-][^/]*$/;
const PROSE = /\.(md|mdx|rst|adoc)$|(^|\/)(LICENSE|CHANGELOG|AUTHORS)[^/]*$/i;

/** The runners' programs, and those that a shell script makes its checks with. */
const PROGRAMS = [...RUNNERS.flatMap(({ programs = [] }) => programs), "bash", "sh", "diff", "cmp", "grep"].join("|");
const SHADOW = new RegExp(
  String.raw`(^|/)node_modules/(\.bin/|(@?(${PROGRAMS})|chai|expect|assert)/)|(^|/)(${PROGRAMS})$`,
);

/** Whether the file would be found in place of a runner or an assertion library, or loads before every program. */
export function shadowsRunner(path: string): boolean {
  return SHADOW.test(path) || matchesAnyRunner("shadowFiles", path);
}

/** Code that is not parsed. Its tests are judged by exit codes alone. */
const OTHER_CODE =
  /\.(sh|bash|bats|c|cc|cpp|h|hpp|kt|scala|swift|dart|exs?|erl|hs|ml|lua|pl|t|r|jl|clj|zig|groovy|fs)$/i;

export function isShellScript(path: string, text: string): boolean {
  return /\.(sh|bash|bats)$/.test(path) || /^#!.*\b(ba|da|z)?sh\b/.test(text);
}

export function classifyFile(path: string): FileRole {
  if (matchesAnyRunner("configFiles", path)) return "test-config";
  const isCode = findLanguage(path) !== undefined || OTHER_CODE.test(path);
  if (FIXTURE.test(path)) return isCode && TEST_NAME.test(path) && !/test[_-]?data\//.test(path) ? "test" : "fixture";
  if (isCode) return isTestPath(path) ? "test" : "source";
  if (EXPECTATION.test(path)) return "fixture";
  if (TEST_FOLDER.test(path)) return /(^|\/)readme[^/]*$/i.test(path) ? "prose" : "fixture";
  if (PROSE.test(path)) return "prose";
  return TEST_NAME.test(path) && !/\.(ya?ml|toml)$/.test(path) ? "fixture" : "source";
}

/** A file's name without its folder and endings; for an index, its folder's. */
export function getStem(path: string): string {
  const [name = "", folder = ""] = path.split("/").reverse();
  const stem = name.replace(/(?<=.)\..*/, "");
  return /^(index|__init__|mod|lib|main)$/.test(stem) && folder ? folder : stem;
}

export function getFolder(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}
