// The filters that convert a file between its stored form and its form in a checkout, such as git-crypt's.
import { quoteForShell } from "../../src/base/text/escape.js";
import type { Git } from "./git.js";
import type { GitSettings } from "./settings.js";

/** Nothing but its name tells what a filter does, least of all one that is not set up. */
const ENCRYPTING = /crypt|cipher|secret|vault|sops|gpg|seal|strongbox|(^|[\W_])age($|[\W_])|agenix/i;

export const isEncrypting = (filter = ""): boolean => ENCRYPTING.test(filter);

/** The filters that have a command, apart from LFS, which needs only to be told where its store is. */
export function listFilters(settings: GitSettings): string[] {
  const names = Object.entries(settings).flatMap(([key, command]) =>
    command ? (/^filter\.(.+)\.(?:clean|smudge|process)$/.exec(key)?.[1] ?? []) : [],
  );
  return [...new Set(names)].filter((name) => name !== "lfs");
}

/**
 * Makes each filter run in the user's checkout, as if their own git had started it. There it finds its keys, and a script
 * that it names is the user's version and not an agent's. Each is `required`, or git would store a file unfiltered when
 * its filter fails.
 */
export function redirectFilters(settings: GitSettings, root: string): GitSettings {
  const enter = `cd ${quoteForShell(root)} || exit; unset GIT_DIR GIT_WORK_TREE GIT_OBJECT_DIRECTORY GIT_INDEX_FILE; `;
  const redirected: GitSettings = {};
  for (const name of listFilters(settings)) {
    const key = (part: string): string => `filter.${name}.${part}`;
    const process = settings[key("process")];
    if (process) redirected[key("process")] = enter + process;
    // In these two commands, git gives a meaning to the percent sign.
    for (const way of ["clean", "smudge"])
      redirected[key(way)] = enter.replaceAll("%", "%%") + (settings[key(way)] || "cat");
    redirected[key("required")] = "true";
  }
  return redirected;
}

/**
 * The filter that `.gitattributes` gives each of these files, if any. Names are bytes, carried as latin1. With
 * `--cached`, the attributes are those of the index.
 */
export async function readFilterAttributes(
  git: Git,
  names: readonly string[],
  ...flags: "--cached"[]
): Promise<Map<string, string>> {
  const filters = new Map<string, string>();
  if (names.length === 0) return filters;
  const input = Buffer.from(`${names.join("\0")}\0`, "latin1");
  const answer = await git.runForBytes(["check-attr", ...flags, "-z", "--stdin", "filter"], { input });
  for (const [, name = "", filter = ""] of answer.toString("latin1").matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g))
    if (!["unspecified", "unset", "set"].includes(filter)) filters.set(name, filter);
  return filters;
}
