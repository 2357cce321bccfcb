// Reads the files that a user names.
import fs from "node:fs";
import path from "node:path";
import { describeError, getErrorCode } from "../../src/base/errors.js";
import { LIMITS } from "../../src/base/limits.js";
import { decodeText } from "../../src/documents/decode.js";
import { refuse } from "../../src/documents/problems.js";

/** A path as the user would type it from here. */
export function toDisplayName(file: string, cwd = process.cwd()): string {
  const relative = path.relative(cwd, file);
  return relative && !relative.startsWith("..") ? relative : file;
}

/** A path relative to the repository's root, if it lies inside. */
export function toRootRelative(root: string, file: string): string | undefined {
  const relative = path.relative(root, file);
  return /^\.\.(\/|$)/.test(relative) ? undefined : relative;
}

/** The absolute path with links resolved, so that one file has one name. */
export function toCanonicalPath(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync(file) : path.resolve(file);
}

export function readUserFile(file: string, what: string): string {
  const name = toDisplayName(file);
  if (/^\/proc\/\d+\/fd\/|^\/dev\/(?:fd\/|stdin$)/.test(file))
    refuse(what, `this is a pipe, which cannot be read again later. Save the ${what} as a file, and name that.`);
  let bytes: Buffer | undefined;
  try {
    if (fs.statSync(file).size <= LIMITS.planBytes) bytes = fs.readFileSync(file);
  } catch (error) {
    if (getErrorCode(error) === "ENOENT")
      refuse(name, `there is no such file. Check the path of the ${what}, or write one with \`countersign init\`.`);
    refuse(
      name,
      getErrorCode(error) === "EISDIR"
        ? `this is a folder. Name the ${what}'s file.`
        : `cannot be read: ${describeError(error)}`,
    );
  }
  if (!bytes) refuse(name, `this is past the limit of ${LIMITS.planBytes / 2 ** 20} MiB for a ${what}. Split it.`);
  return decodeText(name, bytes);
}
