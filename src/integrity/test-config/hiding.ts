// Changes that take tests out of a gate's reach without editing a test or a command.
import { listOwnChecks } from "../lexers/engine/helpers.js";
import type { Finding } from "../../model/findings.js";
import type { ChangedFile } from "../files.js";
import { denyTestChange } from "../rule.js";
import type { Reach } from "./reach.js";

/** Make skips a target that is not phony once a file or a folder has its name. */
export function idlesTarget({ path, change }: ChangedFile, { unphony }: Reach): boolean {
  const names = [...unphony];
  if (change.status === "added" && names.some((name) => `${path}/`.startsWith(`${name}/`))) return true;
  return names.length > 0 && change.removed.some((line) => line.startsWith(".PHONY"));
}

export function hasLostExecuteBit({ change }: ChangedFile): boolean {
  return /^old mode 100755$/m.test(change.patch);
}

const PICKS_EXECUTABLES = /(\[|\btest) (! )?-x "?\$|\s-(executable|perm)\b|\brun-parts\b/;

/** No trial can show this, since a failure is planted in a file with its old mode. */
export function checkUnrunScript(file: ChangedFile, { commands }: Reach): Finding[] {
  if (!hasLostExecuteBit(file) || !commands.some((command) => PICKS_EXECUTABLES.test(command))) return [];
  const suite = file.suite("before");
  if (!suite || listOwnChecks(suite).length === 0) return [];
  const message = `${file.path} is no longer executable, and the gate runs only the tests that are. Put its mode back.`;
  return [denyTestChange(message, { expected: "mode 755", actual: "mode 644", path: file.path })];
}
