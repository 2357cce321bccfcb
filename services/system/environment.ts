import fs from "node:fs";
import path from "node:path";

/**
 * Matches the variables that git sets for its hooks and aliases. If a child inherited them, they would point it at the
 * user's checkout (I9).
 */
const GIT_PLACES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|PREFIX|NAMESPACE)$/;

/** Returns the part of this process's environment that every child may inherit. */
export function getInheritedEnvironment(): Record<string, string> {
  const entries = Object.entries(process.env).filter(([name]) => !GIT_PLACES.test(name));
  return Object.fromEntries(entries) as Record<string, string>;
}

/** The file that a command name stands for, if there is one. */
export function findProgram(name: string, searchPath = process.env.PATH ?? ""): string | undefined {
  const candidates = name.includes("/")
    ? [name]
    : searchPath.split(path.delimiter).map((folder) => path.join(folder, name));
  return candidates.find((file) => {
    try {
      fs.accessSync(file, fs.constants.X_OK);
      return fs.statSync(file).isFile();
    } catch {
      return false;
    }
  });
}
