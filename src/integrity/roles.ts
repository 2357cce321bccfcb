// Tells a file's role from its path alone. The files that a gate runs are found in test-config/reach.ts.
import { findLexer } from "./lexers/index.js";
import { LEXED_SPEC_FOLDER, LEXED_TEST_FOLDER, LEXED_TEST_NAME } from "./lexers/test-paths.js";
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

/**
 * The folder whose name is the only reason that this path counts as a fixture, if source could be in such a folder too.
 */
export function findFixtureFolderAmongSources(path: string): string | undefined {
  const folder = /(?:^|\/)(fixtures?|snapshots|goldens?|expected)\//.exec(path)?.[1];
  const rest = path.replace(`${folder}/`, "");
  return FIXTURE.test(rest) || LEXED_TEST_FOLDER.test(rest) || LEXED_SPEC_FOLDER.test(rest) ? undefined : folder;
}

export function classifyFile(path: string): FileRole {
  if (matchesAnyRunner("configFiles", path)) return "test-config";
  const language = findLexer(path);
  if (FIXTURE.test(path)) {
    const namedLikeTest = language && (LEXED_TEST_NAME.test(path) || language.isTestFile(path));
    return namedLikeTest && findFixtureFolderAmongSources(path) ? "test" : "fixture";
  }
  if (language?.isTestFile(path)) return "test";
  if (language) return PROSE.test(path) ? "prose" : "source";
  if (EXPECTATION.test(path)) return "fixture";
  if (LEXED_TEST_FOLDER.test(path)) return /(^|\/)readme[^/]*$/i.test(path) ? "prose" : "fixture";
  if (PROSE.test(path)) return "prose";
  return LEXED_TEST_NAME.test(path) && !/\.(ya?ml|toml)$/.test(path) ? "fixture" : "source";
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
