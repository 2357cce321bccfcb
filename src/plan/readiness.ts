// Checks that each task to be run is decided, needs no dropped task, and is small enough for one agent.
import { listSome } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
import { createProblem } from "../documents/document.js";
import type { Problem } from "../documents/problems.js";
import type { Task } from "../model/task.js";
import { splitChecks } from "./import/commands.js";
import { readCheckbox, readLabel, removeStyles, withoutCode } from "./markdown/inline.js";
import { BULLET, scanFragment } from "./markdown/lines.js";
import { countHumanStops } from "./markdown/stops.js";
import type { ReadPlan } from "./read.js";

const MOST_STEPS = 12;
const SEVERAL_CHECKS = 3;
const UNDECIDED = /[[【]\s?(?:TBD|待定)(?![a-z])[^\]】]{0,200}[\]】]|^\W{0,4}(?:TBD|待定)\W{0,4}$/gi;
/** A line that has a placeholder and at most this many other letters counts as undecided. */
const FEW_LETTERS = 16;

/** Counts the lines of a text that have content, and those of them that are only placeholders for a decision. */
function countUndecidedLines(text: string): { all: number; undecided: number; marks: number } {
  const tally = { all: 0, undecided: 0, marks: 0 };
  for (const line of scanFragment(text).lines) {
    const bare = removeStyles(readCheckbox(line)?.rest ?? line.text.replace(BULLET, ""));
    const content = readLabel(bare)?.value ?? bare;
    if ((line.kind !== "text" && line.kind !== "code") || !/[\p{L}\p{N}]/u.test(content)) continue;
    tally.all++;
    const prose = line.kind === "text" ? withoutCode(content) : "";
    const rest = prose.replace(UNDECIDED, "");
    if (rest === prose) continue;
    tally.marks++;
    if (rest.replace(/[^\p{L}]/gu, "").replace(/\p{Script=Han}/gu, "xx").length <= FEW_LETTERS) tally.undecided++;
  }
  return tally;
}

/** The steps that a text names as such, or else the entries of its outermost list. */
function countSteps(text: string): number {
  const lines = scanFragment(text).lines.filter(({ kind }) => kind === "text" || kind === "heading");
  const named = lines.filter((line) =>
    /^(?:step|subtask) \d/i.test(removeStyles(readCheckbox(line)?.rest ?? line.text.replace(BULLET, ""))),
  );
  const listed = lines.filter((line) => line.indent < 2 && BULLET.test(line.text));
  const numbered = listed.filter((line) => /^\d/.test(line.text));
  return named.length || numbered.length || listed.length;
}

export function checkReadiness(
  tasks: readonly Task[],
  read: ReadPlan,
  allowTbd = false,
): { problems: Problem[]; assumed: string[] } {
  const [problems, allowed]: [Problem[], string[]] = [[], []];
  const dropped = new Map(
    tasks.flatMap((task) => (task.omitted === "dropped" ? [[task.id, task.dropped ?? ""] as const] : [])),
  );
  for (const [index, task] of tasks.entries()) {
    if (task.omitted !== undefined) continue;
    const { id } = task;
    const fault = (message: string, severity: Problem["severity"] = "error"): number =>
      problems.push({ ...createProblem(read.document, ["tasks", index], `task "${id}" ${message}`), severity });
    for (const need of task.needs.filter((name) => dropped.has(name))) {
      fault(
        `needs "${need}", which is dropped (${toOneLine(dropped.get(need) ?? "", 120)}). Remove the need, or drop this task too.`,
      );
    }
    const own = read.origins[index]?.substance ?? "";
    const undecidedTitle = countUndecidedLines(task.title).marks > 0 ? [task.title] : [];
    const { all, undecided, marks } = countUndecidedLines(
      [...undecidedTitle, own, ...task.acceptance.filter((one) => !own.includes(one))].join("\n"),
    );
    const open = undecided * 2 > all || task.gate.search(UNDECIDED) === 0;
    if (open && allowTbd) allowed.push(id);
    else if (open)
      fault("is still mostly to be decided ([TBD]). Fill it in, or pass --allow-tbd to let its agent decide.");
    else if (marks > 0) fault("leaves something to be decided ([TBD]), which its agent will decide.", "warning");

    const sizes: [number, number, string][] = [
      [countSteps(own), MOST_STEPS, "steps"],
      [splitChecks(read.plan.tasks[index]?.gate ?? "").length, SEVERAL_CHECKS - 1, "independent checks"],
      [countHumanStops(own), 1, "human gates"],
    ];
    const excess = sizes.filter(([size, most]) => size > most).map(([size, , what]) => `${size} ${what}`);
    if (excess.length > 0)
      fault(`may be too big for one attempt: it has ${excess.join(" and ")}. Consider splitting it.`, "warning");
  }
  return {
    problems,
    assumed:
      allowed.length > 0
        ? [`--allow-tbd: still mostly to be decided, and run all the same: ${listSome(allowed, 50)}`]
        : [],
  };
}
