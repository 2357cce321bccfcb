import { isDeepStrictEqual } from "node:util";
import { type TomlSection, parseToml, restoreTomlTables } from "./config/toml.js";
import type { TestRunner } from "./runner.js";
import { readCountsInWords, readSummaries } from "./summaries.js";

/** The keys of Cargo.toml that decide which tests run, and which checks are compiled into them. */
const TEST_KEYS = /^(autotests|test|doctest|harness|default-members|default|exclude|overflow-checks|debug-assertions)$/;

export const cargo: TestRunner = {
  name: "cargo",
  configFiles: /(^|\/)(\.cargo\/config(\.toml)?|nextest\.toml)$/,
  readOutput: (lines) => readSummaries(lines, [/^test result: /, readCountsInWords]),
  restoreConfig,
  command: /cargo( run)? (test|nextest|check)/,
  nameFilter: /\s--exact[\s=](?!['"]?\^\$)|cargo test( -\S+)* [a-z]\w*/,
  runsNothing: /--list/,
  noSuchTest: /no test target/,
  programs: ["cargo"],
};

function restoreConfig(path: string, before: string, after: string): string | undefined {
  if (!/(^|\/)Cargo\.toml$/.test(path)) return undefined;
  // Cargo could not run a test with an old manifest that is missing or broken, so there is no config to go back to.
  if (before === "" || !parseToml(before)) return after;
  return restoreTomlTables(before, after, changesTests) ?? before;
}

function changesTests(name: string, old: TomlSection, now: TomlSection): boolean {
  const listMembers = ([table]: TomlSection): unknown[] => (Array.isArray(table?.members) ? table.members : []);
  if (name === "workspace" && listMembers(old).some((member) => !listMembers(now).includes(member))) return true;
  const listSettings = (section: TomlSection): unknown[] =>
    section.flatMap((table) => Object.entries(table).filter(([key]) => TEST_KEYS.test(key)));
  return (
    name === "test" || (!name.includes("dependencies") && !isDeepStrictEqual(listSettings(old), listSettings(now)))
  );
}
