import { indexByName, isAmong } from "../shell/options.js";
import { matchVerbs } from "../shell/tools.js";
import { classifyPath, isGitData } from "./commands/classify-path.js";
import { type GitCommand, isInScratchRepository, readGitCommand } from "./commands/git.js";
import { type CommandCheck, defineCommandRule, matchByTool, objectIf } from "./commands/rule.js";
import { listOverwrittenPaths } from "./commands/writes.js";

type Changes = (git: GitCommand) => boolean;

const changesUnless =
  (subcommands: string): Changes =>
  ({ words: [first] }) =>
    first !== undefined && !isAmong(first, subcommands);

const LISTING = "-l --list --contains --no-contains --merged --no-merged --points-at";

/** The verbs that can change the index, a ref or the config. All others only read. */
const CHANGES = indexByName<Changes>({
  [`commit merge rebase cherry-pick revert am pull reset switch init clone update-ref update-index read-tree gc repack
    pack-refs filter-branch filter-repo fast-import maintenance mergetool subtree flow`]: () => true,
  "add stage rm mv fetch prune": ({ options }) => !options.has("-n"),
  // Putting named files back as they were changes only the working tree, and is how an agent undoes a mistake.
  checkout: ({ options, words }) =>
    options.has("-b -B --orphan --detach -t --track") ||
    (options.dashes === undefined
      ? !words.every((word) => /^\.$|\.[a-z]+$|\/$/i.test(word))
      : words.slice(0, options.dashes).some((word) => word !== "HEAD") || words.length === options.dashes),
  restore: ({ options }) => options.has("-S --staged"),
  apply: ({ options }) => options.has("--index --cached -3 --3way -N") && !options.has("--check --stat"),
  stash: ({ words }) => !isAmong(words[0], "list show"),
  branch: ({ options, words }) =>
    options.has("-d -D -m -M -c -C -u --delete --move --copy --set-upstream-to --unset-upstream --edit-description") ||
    (words.length > 0 && !options.has(`${LISTING} -a -r --all --remotes`)),
  tag: ({ options, words }) => words.length > 0 && !options.has(`${LISTING} -n -v --verify`),
  config: ({ options, words }) =>
    options.has("--unset --unset-all --add --replace-all --remove-section --rename-section -e --edit") ||
    isAmong(words[0], "set unset edit") ||
    (words.length > 1 && !options.has("--get --get-all --get-regexp --get-urlmatch") && !isAmong(words[0], "get list")),
  remote: changesUnless("show get-url"),
  worktree: changesUnless("list"),
  submodule: ({ words }) =>
    words[0] === "foreach"
      ? /\b(pull|checkout|reset|commit|fetch)\b/.test(words.join(" "))
      : !isAmong(words[0] ?? "status", "status summary"),
  bisect: changesUnless("log visualize view"),
  notes: changesUnless("list show"),
  "sparse-checkout": changesUnless("list"),
  lfs: changesUnless("ls-files status env version logs locks pointer push"),
  reflog: ({ words }) => isAmong(words[0], "expire delete drop"),
  "symbolic-ref": ({ options, words }) => words.length > 1 || options.has("-d --delete"),
  replace: ({ options, words }) => words.length > 0 && !options.has("-l --list"),
});

const checkGit: CommandCheck = (command, line, { checkout }) => {
  const own = readGitCommand(command);
  if (!own || own.options.has("--dry-run --show-current-patch") || !CHANGES.get(own.verb)?.(own)) return;
  return !isInScratchRepository(own, line, checkout) && "changes git's index, refs or config";
};

const commits = matchByTool({
  "npm pnpm yarn lerna": ({ words, options }) =>
    words[0] === "version" &&
    (words.length > 1 || options.has("--patch --minor --major --new-version")) &&
    !options.has("--no-git-tag-version") &&
    options.getValue("--git-tag-version") !== "false",
  "standard-version commit-and-tag-version husky lint-staged nano-staged": () => true,
  "pretty-quick": ({ options }) => options.has("--staged") && !options.has("--check --no-restage"),
  "bumpversion bump2version bump-my-version": ({ tool, words, options }) =>
    (tool !== "bump-my-version" || words[0] === "bump") &&
    !options.has("-n") &&
    (!options.has("--no-commit") || options.has("--tag")),
  tbump: ({ words, options }) => !isAmong(words[0], "current-version init") && !options.has("--only-patch"),
});

const helpers = matchVerbs({
  gh: "pr checkout, repo clone|sync",
  cz: "bump|commit",
  "pre-commit lefthook": "install|uninstall",
});

const checkGitFiles: CommandCheck = (command, _, { checkout }) =>
  listOverwrittenPaths(command).some((file) => isGitData(classifyPath(file, checkout))) && "writes inside .git";

export const gitState = defineCommandRule({
  name: "git-state",
  advice:
    "Only edit files: they are committed for you once they pass. To undo an edit, use `git restore FILE`; to see an old version, `git show HEAD:FILE`.",
  expected: "git used for reading only",
  checks: [
    checkGit,
    objectIf((command) => commits(command) || helpers(command), "changes git's index, refs or hooks"),
    checkGitFiles,
  ],
});
