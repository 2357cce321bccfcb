// Locates the package's own files. The executable is a bundle, so a module cannot find them relative to its own path.
import { createRequire } from "node:module";
import path from "node:path";

const ROOT = path.dirname(createRequire(import.meta.url).resolve("countersign/package.json"));

/** `file` is a path from the package's root. */
export function locateInPackage(file: string): string {
  return path.join(ROOT, file);
}

export const EXECUTABLE = locateInPackage("dist/bin/countersign.js");
