// Reads the plans of superpowers: `### Task N: title`, with `Files:`, steps, `Run:` and `Expected:`.
import { matchesAny } from "../../base/paths/globs.js";
import { joinCommands } from "../import/commands.js";
import { flagAsMaybeDone, isCheckpoint, readDeclaredFiles } from "../import/files-and-status.js";
import { readCommitMessages, selectUsableChecks } from "../import/gates.js";
import type { Item, Notes, ParsedPlan } from "../import/item.js";
import { readScope } from "../import/paths.js";
import { asksForFailingTests } from "../markdown/checklist.js";
import { readPlanContext } from "../markdown/context.js";
import { findFeatures } from "../markdown/features.js";
import { isNothing, listCodeSpans, listEntries, readCheckbox, readLabel, removeStyles } from "../markdown/inline.js";
import { BULLET, type Line, type Markdown, sliceSource } from "../markdown/lines.js";
import { addRevisionEntry, formatAmendment, formatDoneMark, insertBelow, takeMarks, tick } from "../markdown/marks.js";
import { RUN, STEP, readStepChecks } from "../markdown/step-commands.js";
import {
  type Headed,
  explainStruckOut,
  findHeadedTasks,
  findUnreadLines,
  getHeadingText,
  isTicked,
  listLinesOutside,
  readTaskHeading,
} from "../markdown/task-headings.js";
import { reportUnread } from "../markdown/unread.js";
import { defineReader } from "./reader.js";

export const superpowersReader = defineReader("markdown", {
  format: "superpowers",
  help: ["superpowers", "### Task 1: title"],
  rank(markdown) {
    const { labels, hasTaskHeadings, hasSteps, hasAssignments, hasDescriptions, hasDottedNumbers } =
      findFeatures(markdown);
    if (!hasTaskHeadings) return 0;
    if (/superpowers:|REQUIRED SUB-SKILL/.test(markdown.text.slice(0, 3000))) return 90;
    const isPlainMarkdown = hasAssignments || (hasDescriptions && !hasSteps);
    const isOutline = hasDottedNumbers && !labels.has("run");
    return isPlainMarkdown || isOutline ? 0 : 70;
  },
  read: readSuperpowers,
});

const FILES =
  /^(?:files?(?: to \w+| changed| touched)?|文件|涉及文件|ファイル|파일|archivos|arquivos|fichiers|dateien)$/;
const NAMES_COMMIT = /^(?:step \S+ )?commit(?: message| with(?: the)? message| as)?(?:[:：] ?| (?=`\w+[(:]))`/i;

function readSuperpowers(markdown: Markdown, notes: Notes): ParsedPlan {
  const tasks = findHeadedTasks(markdown, (line) => readTaskHeading(getHeadingText(line)));
  const outside = listLinesOutside(markdown, tasks);
  reportUnread(markdown, findUnreadLines(markdown, tasks, outside), "`### Task 1: title`", notes);
  return {
    items: tasks.map((task) => buildItem(markdown, task, notes)),
    plan: { decisions: readPlanContext(markdown, outside) },
    finish: addRevisionEntry(markdown),
  };
}

function buildItem(markdown: Markdown, task: Headed, notes: Notes): Item {
  const { id, title, line, body: all } = task;
  const marks = takeMarks(markdown, all, notes);
  const { body } = marks;
  const text = sliceSource(markdown, body);
  const { checks, acceptance, endsFailing } = readStepChecks(body);
  const gate = joinCommands(selectUsableChecks(id, checks, notes));
  const labelled = body.flatMap((one) =>
    one.kind === "text" && NAMES_COMMIT.test(getHeadingText(one).replace(BULLET, ""))
      ? listCodeSpans(one.text).slice(0, 1)
      : [],
  );
  const commits = [...readCommitMessages(text), ...labelled.filter((span) => !span.startsWith("git "))];
  if (commits.length > 0)
    notes.assume(
      `${id}: its commit step gives the commit message${commits.length > 1 ? "; its commits become one" : ""}`,
    );
  const failing = checks.filter(({ expected }) => expected === "fail").map(({ command }) => command);
  const item: Item = {
    id,
    title,
    file: markdown.file,
    line: line.number,
    text: `## Task ${id}: ${title}\n\n${text}`,
    substance: text,
    done: marks.countersigned,
    dropped: explainStruckOut(line),
    failing: endsFailing || (gate === undefined && asksForFailingTests(title)) ? failing : undefined,
    fields: {
      files: readFiles(id, body, text, notes),
      gate,
      acceptance,
      allow_empty: body.some(({ text: said }) => declaresNoFiles(said)) || undefined,
      commit: commits.join("\n\n") || undefined,
      human_gate:
        isCheckpoint(title) ||
        /^manual (?:verif|validat|test|QA|smoke)|\b(?:human|maintainer|user)-gated/i.test(title) ||
        undefined,
    },
    amended: marks.amended,
    write: (progress) =>
      progress.status === "done"
        ? [
            ...insertBelow(marks.last ?? line, [...formatAmendment(progress), formatDoneMark(progress)]),
            ...body.flatMap((step) => tick(markdown, step)),
          ]
        : insertBelow(marks.last ?? line, formatAmendment(progress)),
  };
  const boxes = [line, ...body].flatMap((one) => readCheckbox(one) ?? []);
  if (
    isTicked(task) ||
    /\b(?:DONE|COMPLETED?)\b/.test(line.text) ||
    (boxes.length > 0 && boxes.every(({ mark }) => mark === "x"))
  )
    flagAsMaybeDone(item, notes);
  return item;
}

function declaresNoFiles(text: string): boolean {
  const label = readLabel(text);
  return label !== undefined && FILES.test(label.name) && label.value !== "" && isNothing(label.value);
}

/** The declared files, and those that the commit step adds by name. */
function readFiles(id: string, body: readonly Line[], text: string, notes: Notes): string[] | undefined {
  const entries: string[] = [];
  let list: Line[] | undefined;
  const lists: Line[][] = [];
  for (const line of body) {
    const label =
      line.kind === "heading" ? { name: line.text.toLowerCase().replace(/:$/, ""), value: "" } : readLabel(line.text);
    if (line.kind !== "code" && label && FILES.test(label.name) && !list) {
      entries.push(label.value);
      lists.push((list = []));
    } else if (
      line.kind === "text" &&
      !readCheckbox(line) &&
      /^\d/.test(line.text) === /^\d/.test((list?.[0] ?? line).text) &&
      !STEP.test(removeStyles(line.text.replace(BULLET, ""))) &&
      (BULLET.test(line.text) || line.indent > 0) &&
      !RUN.test(label?.name ?? "")
    )
      list?.push(line);
    else list = undefined;
  }
  const listed = lists.flatMap(listEntries).flatMap((entry) => {
    const [first = "", ...nested] = entry.split("\n");
    return /[:：]\**$/.test(first) && !first.includes("`") ? nested : first;
  });
  const files = readDeclaredFiles(id, [...entries, ...listed], notes);
  const added = Array.from(text.matchAll(/\bgit (?:add|rm) ([^\n&;`]+)/g), ([, words = ""]) =>
    words.split(/\s+/),
  ).flat();
  const named = readScope(added.filter((word) => /^[\w.][\w./-]*\.\w+$/.test(word))).files;
  return files && [...files, ...named.slice(0, 100).filter((path) => !matchesAny(files, path))];
}
