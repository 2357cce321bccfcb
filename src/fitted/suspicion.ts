import type { ChangedSource } from "../changed-source/sources.js";
import type { SourceEdit, SyntaxNode } from "../languages/syntax.js";
import type { Literal } from "../languages/test-file.js";
import type { Example } from "./examples.js";

/**
 * What a suspicion comes to once a trial has shown that tests depend on it.
 * - `strong`: it is refused.
 * - `fair`: it is refused if it turned a test green that was red before the change, and is else a warning.
 * - `weak`: it is a warning.
 */
export type Strength = "strong" | "fair" | "weak";

/** A place in new source that reads as if it were fitted. A trial decides. */
export interface Suspicion {
  source: ChangedSource;
  node: SyntaxNode;
  kind: "asks" | "keyed" | "canned";
  strength: Strength;
  /** The literals that it shares with the tests. */
  literals: Literal[];
  /** The assertions that it seems to be written for. Source that asks whether it is under test has none. */
  examples: Example[];
  /** Those of the examples whose expected value it gives. */
  answered: Example[];
  /** Edits that make it miss the tests, and leave the rest of the source as it is. */
  edits: SourceEdit[];
}
