import { hasGap, listSourceCommands } from "../shell/command.js";
import { isAmong } from "../shell/options.js";
import { matchVerbs } from "../shell/tools.js";
import { classifyPath, isGitData } from "./commands/classify-path.js";
import { classifyCloudEffect } from "./commands/cloud.js";
import { dropsByQuery } from "./commands/databases.js";
import { isInScratchRepository, namesEverything, readGitCommand } from "./commands/git.js";
import { type CommandCheck, defineCommandRule, matchByTool, objectIf } from "./commands/rule.js";
import { listScriptTargets, splitScriptName } from "./commands/scripts.js";
import { listOverwrittenPaths, listRemovedPaths } from "./commands/writes.js";

const checkFiles: CommandCheck = (command, _, { checkout }) => {
  for (const file of listRemovedPaths(command)) {
    const place = classifyPath(file, checkout);
    if (place.kind === "outside") return `removes ${file}, which is outside the checkout`;
    if (isGitData(place)) return "removes git's own files";
    if (place.kind === "checkout" && /^(\.?\*+)?$/.test(place.path)) return "removes the whole checkout";
    if (/^⟦[a-z_]\w*⟧\/\*?$/i.test(file))
      return `removes ${file}, which is the root folder if that variable is not set`;
  }
  // A write to /tmp is judged as a write to a file inside it.
  const outside = listOverwrittenPaths(command).find((file) =>
    [file, `${file}/_`].every((one) => classifyPath(one, checkout).kind === "outside"),
  );
  return outside && `writes to ${outside}, which is outside the checkout`;
};

const discardsWork: CommandCheck = (command, line, { checkout }) => {
  const git = readGitCommand(command);
  if (!git || !isAmong(git.verb, "clean reset checkout restore") || isInScratchRepository(git, line, checkout)) return;
  const { verb, options, words } = git;
  const everything = namesEverything(git, checkout);
  if (verb === "reset") return options.has("--hard") && "discards all uncommitted work";
  if (verb !== "clean")
    return (
      (everything || (verb === "checkout" && options.has("-f --force"))) &&
      !options.has("--staged -S") &&
      "discards all uncommitted work"
    );
  return (
    !options.has("-n --dry-run") && (words.length === 0 || everything) && "removes every untracked or ignored file"
  );
};

const machine = matchVerbs({
  "mkfs mkswap wipefs fdisk parted shutdown reboot halt poweroff umount useradd userdel usermod passwd swapoff": "",
  "systemctl launchctl": "stop|disable|mask|kill|unload|reboot|poweroff",
  service: "* stop",
  ufw: "enable|disable|allow|deny|reset",
  "npm pnpm yarn": "config set|delete, cache clean, store prune",
  "pip uv poetry": "cache purge|clean|clear, config set",
  conda: "clean, env remove",
  docker: "* prune, volume rm|remove",
  "kind minikube": "delete",
  tmux: "kill-server",
});

const machineByOption = matchByTool({
  crontab: ({ options }) => !options.has("-l"),
  go: ({ words, options }) =>
    (words[0] === "clean" && options.has("-modcache")) || (words[0] === "env" && options.has("-w -u")),
  sysctl: ({ options }) => options.has("-w"),
  "iptables ip6tables": ({ options }) => !options.has("-L -S"),
  mount: ({ words }) => words.length > 0,
  docker: ({ words }) =>
    isAmong(words[0], "rm rmi kill") ||
    (words[0] === "stop" && words.some(hasGap)) ||
    (isAmong(words[0], "container image network") && words[1] === "rm"),
  "docker-compose": ({ words, options }) => words[0] === "down" && options.has("-v --volumes --rmi"),
});

const signalsOthers: CommandCheck = (command, line) => {
  const { tool, args, options } = command;
  const searched = args
    .flatMap((word) => listSourceCommands(line, word))
    .some(({ program }) => isAmong(program, "ps pgrep pidof lsof fuser"));
  const broad =
    (isAmong(tool, "pkill killall") && !options.has("-P -0 -l")) ||
    tool === "kill-port" ||
    (tool === "fuser" && options.has("-k")) ||
    (tool === "kill" && !args.includes("-0") && (searched || (args.length > 1 && /^-?1$/.test(args.at(-1) ?? ""))));
  return broad && "can end processes that are not this task's; use `kill` with the id of one that you started";
};

const dropsData = matchVerbs({
  "dropdb dropuser": "",
  "terraform pulumi cdk": "destroy",
  terraform: "state rm",
  kubectl: "delete|drain",
  helm: "uninstall|delete",
  serverless: "remove",
  "gh glab": "repo|release|secret|issue|run delete",
  prisma: "migrate reset",
  django: "flush|reset_db",
  "rails rake": "db:drop|db:reset",
  supabase: "db reset",
});

export const destructive = defineCommandRule({
  name: "destructive",
  advice: "Change only what the task needs, with paths relative to the checkout. Put scratch files under /tmp.",
  expected: "no effect outside the checkout, and no loss of work",
  checks: [
    checkFiles,
    discardsWork,
    signalsOthers,
    objectIf(
      (command) => machine(command) || machineByOption(command) || command.tool.startsWith("mkfs."),
      "changes what the whole machine or user shares",
    ),
    objectIf(
      (command) =>
        dropsData(command) ||
        dropsByQuery(command) ||
        classifyCloudEffect(command) === "deletes" ||
        listScriptTargets(command).some((name) => splitScriptName(name).includes("destroy")),
      "deletes data or infrastructure that is not in the checkout",
    ),
  ],
});
