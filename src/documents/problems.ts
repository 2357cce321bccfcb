import { BadInput } from "../base/errors.js";

/** Something wrong with a user's file. The message gives the cause and the cure. */
export interface Problem {
  severity: "error" | "warning";
  file: string;
  line?: number;
  message: string;
  /** The top-level field whose value has the wrong shape, or that a mistyped key was meant to be. */
  field?: string;
  /** The message without its cure, for a caller that knows a better one. */
  cause?: string;
}

const MOST_SHOWN = 50;

export function formatProblem({ file, line, severity, message }: Problem): string {
  return `${file}${line === undefined ? "" : `:${line}`}: ${severity === "warning" ? "warning: " : ""}${message}`;
}

export function selectErrors(problems: readonly Problem[]): Problem[] {
  return problems.filter((problem) => problem.severity === "error");
}

/** Bad input that consists of one or more problems, which are all reported together. */
export class Problems extends BadInput {
  constructor(readonly problems: readonly Problem[]) {
    const inOrder = problems.toSorted((a, b) => a.file.localeCompare(b.file) || (a.line ?? 0) - (b.line ?? 0));
    const lines = inOrder.slice(0, MOST_SHOWN).map(formatProblem);
    if (problems.length > MOST_SHOWN) lines.push(`… and ${problems.length - MOST_SHOWN} more.`);
    super(lines.join("\n"));
  }
}

export function refuse(file: string, message: string, line?: number): never {
  throw new Problems([{ severity: "error", file, line, message }]);
}
