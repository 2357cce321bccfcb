/** What to judge, and by which rules. The fields are the flags of `audit`. */
export interface AuditRequest {
  /** What the change is to be merged into. Its config judges. */
  base?: string;
  head?: string;
  /** The head is the working tree, new files included. */
  uncommitted?: boolean;
  /** The head is what `git commit` would store. */
  staged?: boolean;
  /** The config that judges, in place of the one that `base` has. */
  config?: string;
  gate?: string;
  setup?: string;
  /** The paths or globs that may change. */
  files?: readonly string[];
  /** The change may alter what existing tests expect, or remove them. */
  changesTests?: boolean;
  /** The change may alter the config and the policies. The old ones still judge it. */
  changesRules?: boolean;
  /** Tests that may stay red, besides those of the config. */
  knownFailure?: readonly string[];
}
