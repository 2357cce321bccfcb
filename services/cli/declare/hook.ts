import { Argument, type Command } from "commander";
import { STOP_HOOKS } from "../../../src/agents/stop-hooks.js";
import { define, parseNonEmpty } from "../define.js";

const createAgentArgument = (): Argument => new Argument("<agent>", "the agent").choices(Object.keys(STOP_HOOKS));

export function declareHook(program: Command): void {
  const hook = define(program, {
    usage: "hook",
    summary: "audit each turn of an agent that you drive yourself",
    examples: ["hook install claude", 'hook install codex --gate "npm test" --setup "npm ci"', "hook uninstall claude"],
    load: () => import("../commands/hook.js"),
  })
    .addArgument(createAgentArgument())
    .option(
      "--gate <command>",
      "the command that must pass (default: the config's, or as init finds it)",
      parseNonEmpty,
    )
    .option("--setup <command>", "the command that prepares each checkout (default: likewise)", parseNonEmpty);
  define(hook, {
    usage: "install",
    summary: "add the hook to the agent's settings for this repository",
    examples: ["hook install claude", 'hook install gemini --gate "go test ./..."'],
    load: () => import("../commands/hook-install.js"),
  }).addArgument(createAgentArgument());
  define(hook, {
    usage: "uninstall",
    summary: "take the hook out of those settings",
    examples: ["hook uninstall claude"],
    load: () => import("../commands/hook-uninstall.js"),
  }).addArgument(createAgentArgument());
}
