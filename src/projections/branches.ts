// Fits the advice on a run to what has happened in git since, which no log can know.
import { formatCount } from "../base/text/clip.js";
import { quoteForShell, toOneLine } from "../base/text/escape.js";
import { nameRunBranch } from "../model/refs.js";
import { type Step, formatMergeCommand, formatSteps } from "./step-list.js";

/** How a run's work stands to the repository's branches. */
export interface Standing {
  /** Someone has moved the run's own branch. */
  moved: boolean;
  /** The branch that the run started from, or the one that this tracks, if it has commits that the run lacks. */
  ahead?: { branch: string; commits: number };
  /** The branch that has the run's work already. */
  mergedInto?: string;
  hasRemote: boolean;
}

export interface Advice {
  note: string;
  steps: Step[];
}

export function formatAdvice({ note, steps }: Advice): string {
  return [note, formatSteps(steps)].filter(Boolean).join("\n\n");
}

/** Returns what to say of the branches, and the steps with that of merging replaced by those that fit now. */
export function adviseOnBranches(run: string, steps: readonly Step[], standing: Standing | undefined): Advice {
  if (!standing) return { note: "", steps: [...steps] };
  const { moved, ahead, mergedInto, hasRemote } = standing;
  const merge = steps.filter(({ command }) => command === formatMergeCommand(run));
  const others = steps.filter((step) => !merge.includes(step));
  const suggest = (words: string, why: string): Step => ({ command: `countersign ${words} --run ${run}`, why });
  if (moved) {
    const note = `Someone has moved ${nameRunBranch(run)}, and the run has not audited that.`;
    return { note, steps: [suggest("adopt", "audit their commits, and take them in"), ...others] };
  }
  if (mergedInto !== undefined) return { note: `${toOneLine(mergedInto)} has the run's work.`, steps: others };
  const pr =
    hasRemote && merge.length > 0
      ? [suggest("pr", `${ahead ? "validate it again, and " : ""}open a pull request`)]
      : [];
  if (!ahead) return { note: "", steps: [...others, ...pr, ...merge] };
  const name = toOneLine(ahead.branch);
  const note = `${name} has moved: it has ${formatCount(ahead.commits, "commit")} that the run's work was not validated with.`;
  const fork = suggest(
    `fork --onto ${quoteForShell(ahead.branch)} --id ID`,
    "then resume, to validate it there before you merge",
  );
  return { note, steps: [...others, ...pr, ...(merge.length > 0 ? [fork] : [])] };
}
