/** One file of a change. */
export interface Change {
  path: string;
  status: "added" | "modified" | "deleted";
  /** Its unified diff; empty for a binary file. */
  patch: string;
  /** The lines added and removed, without their marks. */
  added: string[];
  removed: string[];
  /** The number of each line of `added` in the new file, counted from 1. */
  addedAt: number[];
}
