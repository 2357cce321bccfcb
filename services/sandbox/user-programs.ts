// A program may live in the user's checkout, such as an agent in node_modules. The sandbox's checkout covers that path,
// and an agent can change what is there, so such a program is started from a second, read-only path.
import fs from "node:fs";
import path from "node:path";
import { listIfThere } from "../system/durable.js";
import { isWithin, resolveLinks } from "../system/paths.js";
import { lstatIfThere } from "../system/trees.js";
import type { Mount, Sandbox } from "./layout.js";
import { listTrackedNames, nameInside } from "./user-paths.js";

/** Returns the name of the file that a word of a command stands for, if that file lies in `root`. */
function nameFile(root: string, word: string): string | undefined {
  const real = path.isAbsolute(word) ? resolveLinks(word) : undefined;
  if (real === undefined || !fs.statSync(real).isFile()) return undefined;
  return nameInside(root, word) ?? nameInside(root, real);
}

/** Reads the interpreter that a script's first line names, with its argument. */
function readInterpreter(file: string): string[] {
  const start = Buffer.alloc(256);
  const descriptor = fs.openSync(file, "r");
  try {
    fs.readSync(descriptor, start);
  } finally {
    fs.closeSync(descriptor);
  }
  const [, interpreter, argument] = /^#![ \t]*(\S+)[ \t]*(.*)\n/.exec(start.toString()) ?? [];
  return [interpreter, argument].flatMap((word) => word || []);
}

/**
 * Shows the user's checkout at the second path. Each tracked entry of its top folder is replaced by the checkout's
 * version, unless it holds the program.
 */
function listProgramMounts({ cwd, tree, hidden, programFolder }: Sandbox, files: readonly string[]): Mount[] {
  const tracked = listTrackedNames(cwd);
  const real = files.flatMap((file) => [file, resolveLinks(file) ?? file]);
  const mounts: Mount[] = [{ at: programFolder, from: cwd, access: "readable" }];
  for (const name of listIfThere(cwd).filter((one) => tracked.has(one))) {
    const [users, own] = [path.join(cwd, name), path.join(tree, name)];
    const [userStat, ownStat] = [fs.lstatSync(users), lstatIfThere(own)];
    if (userStat.isSymbolicLink() || real.some((file) => isWithin(users, file))) continue;
    const isSameKind = userStat.isDirectory() ? ownStat?.isDirectory() : ownStat?.isFile();
    const at = path.join(programFolder, name);
    mounts.push(isSameKind ? { at, from: own, access: "readable" } : { at, from: users, access: "hidden" });
  }
  const replaced = mounts.slice(1);
  for (const from of hidden.flatMap((file) => resolveLinks(file) ?? []).filter((file) => isWithin(cwd, file))) {
    const at = path.join(programFolder, path.relative(cwd, from));
    if (!replaced.some((mount) => isWithin(mount.at, at))) mounts.push({ at, from, access: "hidden" });
  }
  return mounts;
}

/** Rewrites the words of a command that are files in the user's checkout, and lists the mounts that they then need. */
export function redirectProgram(sandbox: Sandbox, argv: readonly string[]): { argv: string[]; mounts: Mount[] } {
  const { cwd, programFolder } = sandbox;
  const [program = ""] = argv;
  // The scripts of a virtual environment name its Python by absolute path.
  const interpreter = nameFile(cwd, program) === undefined ? [] : readInterpreter(program);
  const words = nameFile(cwd, interpreter[0] ?? "") === undefined ? argv : [...interpreter, ...argv];
  const files: string[] = [];
  const redirected = words.map((word) => {
    const name = nameFile(cwd, word);
    if (name === undefined) return word;
    files.push(path.join(cwd, name));
    return path.join(programFolder, name);
  });
  return { argv: redirected, mounts: files.length > 0 ? listProgramMounts(sandbox, files) : [] };
}
