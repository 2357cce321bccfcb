// Translates the programs' tools into the actions that policies judge: Read, Write, Edit, Delete and Bash.
import path from "node:path";
import { quoteForShell } from "../../src/base/text/escape.js";
import type { Action } from "../../src/model/agent-output.js";

export type ToolInput = Record<string, unknown>;

export function getInputField(input: ToolInput, name: string): string | undefined {
  const value = input[name];
  return typeof value === "string" ? value : undefined;
}

/** A read of a file, or a search of a folder. */
export function toReadActions(place = ".", pattern = ""): Action[] {
  return [{ tool: "Read", file_path: place || ".", parameters: pattern }];
}

/** A glob can leave the folder that it starts in. */
export function toGlobActions(folder = ".", pattern = ""): Action[] {
  const start = pattern.replace(/[^/]*[*?[{].*/s, "");
  return toReadActions(path.isAbsolute(start) ? start : path.join(folder, start), pattern);
}

/** `key` is the input's field that names the file. */
export function toWriteActions(tool: "Write" | "Edit", input: ToolInput, key: string): Action[] {
  return [{ tool, file_path: getInputField(input, key), parameters: JSON.stringify({ ...input, [key]: undefined }) }];
}

/** A command, with the `cd` that stands for its working folder. */
export function toBashActions(command = "", root = "", folder = root): Action[] {
  const from = path.relative(root, path.resolve(root, folder));
  return [{ tool: "Bash", parameters: from ? `cd ${quoteForShell(from)} && ${command}` : command }];
}

const PATCH_HEADER = /^[^\S\n]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm;
const PATCH_TOOLS: Record<string, string> = { "Add File": "Write", "Update File": "Edit", "Delete File": "Delete" };

/** Every path that an `apply_patch` text touches. A move deletes one and writes another. */
export function toPatchActions(patch = "", folder = "."): Action[] {
  const headers = [...patch.matchAll(PATCH_HEADER)];
  const actions = headers.map(({ 0: header, 1: kind = "", 2: file = "", index }, number): Action => {
    const next = headers[number + 1];
    const name = file.trim();
    return {
      tool: next?.[1] === "Move to" ? "Delete" : (PATCH_TOOLS[kind] ?? "Write"),
      file_path: path.isAbsolute(name) ? name : path.join(folder, name),
      parameters: patch.slice(index + header.length, next?.index).trim(),
    };
  });
  // With no path to judge, the scope rule refuses it.
  return actions.length > 0 ? actions : [{ tool: "Edit", parameters: patch }];
}

export function toUnknownToolActions(tool: string, input: ToolInput): Action[] {
  return [{ tool, parameters: JSON.stringify(input) }];
}
