import fs from "node:fs";

/** Whether an absolute path is a folder or lies inside it. */
export function isWithin(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** The path with links resolved, if there is such a file. */
export function resolveLinks(file: string): string | undefined {
  try {
    return fs.existsSync(file) ? fs.realpathSync.native(file) : undefined;
  } catch {
    return undefined;
  }
}
