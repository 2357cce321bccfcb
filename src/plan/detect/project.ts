// What the detectors know of a repository, and what they find.

export interface Detected {
  test?: string;
  setup?: string;
}

export interface Project {
  /** The files that git tracks or would track, relative to the root. A clean checkout has no others. */
  files: readonly string[];
  /** Returns the text of one of those files, or undefined for any other. */
  read(file: string): string | undefined;
  hasProgram(name: string): boolean;
}

/** Returns undefined for a project of another kind. */
export type Detector = (project: Project) => Detected | undefined;
