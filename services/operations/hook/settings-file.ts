// Edits the file in which an agent keeps its hooks for one repository.
import fs from "node:fs";
import path from "node:path";
import { type HookedAgent, STOP_HOOKS } from "../../../src/agents/stop-hooks.js";
import { applyEdits } from "../../../src/documents/edits.js";
import { setOwnHook } from "../../../src/documents/hook-settings.js";
import { readUserFile } from "../../config/user-files.js";

/** Sets countersign's hook, or removes it if none is given. Returns whether the file changed. */
export function writeOwnHook(root: string, agent: HookedAgent, hook?: object): boolean {
  const { file: name, events } = STOP_HOOKS[agent];
  const file = path.join(root, name);
  const exists = fs.existsSync(file);
  const before = exists ? readUserFile(file, "settings file") : "";
  const after = setOwnHook(name, before, Object.values(events), hook);
  if (after === before) return false;
  if (/^\s*\{\s*\}\s*$/.test(after) && !fs.lstatSync(file).isSymbolicLink()) {
    fs.rmSync(file);
    const folder = path.dirname(file);
    if (fs.lstatSync(folder).isDirectory() && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
    return true;
  }
  fs.mkdirSync(path.dirname(file), { recursive: true });
  // The file is written in place, so that it keeps its mode and a link stays a link.
  const edit = { start: 0, end: before.length, text: after };
  fs.writeFileSync(file, applyEdits(exists ? fs.readFileSync(file) : Buffer.alloc(0), [edit]));
  return true;
}
