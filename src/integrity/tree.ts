// The files that would land, and the edits that a trial makes to them.

/** The tree that would land. */
export interface Tree {
  paths: readonly string[];
  /** Returns undefined for a path that is not a regular file, or for a very large file. */
  read(path: string): string | undefined;
}

/** Stands for a file as it was before the change. If the change added the file, that means no file. */
export const AS_BEFORE = Symbol("as before");

/** How another tree differs from the one that would land. Null removes a file. */
export type Edits = Map<string, string | null | typeof AS_BEFORE>;
