// Translates a tool call of the Agent Client Protocol into the actions that policies judge.
import { unescape } from "node:querystring";
import { quoteForShell } from "../../src/base/text/escape.js";
import type { Action } from "../../src/model/agent-output.js";
import type { ToolCall } from "../../src/transcripts/readers/acp-updates.js";
import { getInputField, toBashActions, toReadActions, toUnknownToolActions } from "./tool-actions.js";

// The protocol leaves the form of a tool's input to the agent. These are the usual names of its fields.
const PATH_FIELDS = ["file_path", "filePath", "filepath", "path"];
const FOLDER_FIELDS = ["cwd", "workdir", "dir_path"];

function listFields({ rawInput = {} }: ToolCall, names: readonly string[]): string[] {
  return names.flatMap((name) => getInputField(rawInput, name) || []);
}

function readCommand({ kind, rawInput: { command, cmd, args, input } = {} }: ToolCall): string | undefined {
  const quote = (words: unknown): string[] =>
    Array.isArray(words) ? words.map((word) => quoteForShell(String(word))) : [];
  const given = command ?? cmd ?? (kind === "execute" ? input : undefined);
  if (typeof given !== "string" && !Array.isArray(given)) return undefined;
  return [...(typeof given === "string" ? [given] : quote(given)), ...quote(args)].join(" ");
}

function listPaths(call: ToolCall): string[] {
  const named = [...(call.locations ?? []), ...(call.content ?? [])].flatMap(({ path }) => path || []);
  const paths = named.length > 0 ? named : listFields(call, PATH_FIELDS);
  return [...new Set(paths.map((one) => (one.startsWith("file:///") ? unescape(one.slice("file://".length)) : one)))];
}

function toChangeActions(call: ToolCall): Action[] {
  const { kind, rawInput = {}, content = [] } = call;
  const paths = listPaths(call);
  // With no path to judge, the scope rule refuses it.
  if (paths.length === 0) return [{ tool: "Edit", parameters: call.title ?? "" }];
  return paths.map((file_path, index) => {
    const removes = kind === "delete" || (kind === "move" && index === 0 && paths.length > 1);
    const diff = content.find(({ path }) => path === file_path);
    const tool = removes ? "Delete" : diff && !diff.oldText ? "Write" : "Edit";
    return { tool, file_path, parameters: diff?.newText ?? JSON.stringify(rawInput) };
  });
}

export function toAcpActions(call: ToolCall, root: string): Action[] {
  const { kind = "other", title = "", rawInput, content = [] } = call;
  const command = readCommand(call);
  if (["edit", "delete", "move"].includes(kind) || content.some(({ path }) => path)) return toChangeActions(call);
  if (kind === "execute" || command !== undefined) {
    // Some agents give a command only as the call's title, perhaps as Markdown.
    return toBashActions(command ?? title.replace(/^`([^`]*)`$/, "$1"), root, listFields(call, FOLDER_FIELDS)[0]);
  }
  if (kind !== "read" && kind !== "search")
    return toUnknownToolActions(kind === "fetch" ? "Fetch" : "Other", { title, ...rawInput });
  const [paths, [pattern]] = [listPaths(call), listFields(call, ["pattern"])];
  return (paths.length > 0 ? paths : ["."]).flatMap((file) => toReadActions(file, pattern));
}
