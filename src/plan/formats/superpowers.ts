// Reads the plans of superpowers: `### Task N: title`, with `Files:`, steps, `Run:` and `Expected:`.
import { present } from "../../base/errors.js";
import { matchesAny } from "../../base/paths/globs.js";
import { allOf } from "../import/commands.js";
import { declaredFiles, flagAsMaybeDone, isCheckpoint } from "../import/files-and-status.js";
import { commitMessages, usable } from "../import/gates.js";
import type { Item, Notes, ParsedPlan } from "../import/item.js";
import { scopeOf } from "../import/paths.js";
import { asksForFailingTests } from "../markdown/checklist.js";
import { findFeatures } from "../markdown/features.js";
import { checkboxOf, codeSpans, entriesOf, isNothing, labelOf, unstyled } from "../markdown/inline.js";
import { BULLET, type Line, type Markdown, sourceOf } from "../markdown/lines.js";
import { amendmentLines, below, countersigned, revisionEntry, takeMarks, tick } from "../markdown/marks.js";
import { RUN, STEP, checksIn } from "../markdown/step-commands.js";
import {
  type Headed,
  contextOf,
  headedTasks,
  headingText,
  isTicked,
  outsideOf,
  straysOf,
  struckOut,
  taskHeading,
} from "../markdown/task-headings.js";
import { reportUnread } from "../markdown/unread.js";
import type { PlanReader } from "./reader.js";

export const superpowersReader: PlanReader = {
  format: "superpowers",
  help: ["superpowers", "### Task 1: title"],
  rank({ markdown }) {
    if (!markdown) return 0;
    const { labels, hasTaskHeadings, hasSteps, hasAssignments, hasDescriptions, hasDottedNumbers } =
      findFeatures(markdown);
    if (!hasTaskHeadings) return 0;
    if (/superpowers:|REQUIRED SUB-SKILL/.test(markdown.text.slice(0, 3000))) return 90;
    const isPlainMarkdown = hasAssignments || (hasDescriptions && !hasSteps);
    const isOutline = hasDottedNumbers && !labels.has("run");
    return isPlainMarkdown || isOutline ? 0 : 70;
  },
  read: ({ markdown }, notes) => readSuperpowers(present(markdown, "the Markdown"), notes),
};

const FILES =
  /^(?:files?(?: to \w+| changed| touched)?|文件|涉及文件|ファイル|파일|archivos|arquivos|fichiers|dateien)$/;
const NAMES_COMMIT = /^(?:step \S+ )?commit(?: message| with(?: the)? message| as)?(?:[:：] ?| (?=`\w+[(:]))`/i;

function readSuperpowers(markdown: Markdown, notes: Notes): ParsedPlan {
  const tasks = headedTasks(markdown, (line) => taskHeading(headingText(line)));
  const outside = outsideOf(markdown, tasks);
  reportUnread(markdown, straysOf(markdown, tasks, outside), "`### Task 1: title`", notes);
  return {
    items: tasks.map((task) => itemOf(markdown, task, notes)),
    plan: { decisions: contextOf(markdown, outside) },
    finish: revisionEntry(markdown),
  };
}

function itemOf(markdown: Markdown, task: Headed, notes: Notes): Item {
  const { id, title, line, body: all } = task;
  const marks = takeMarks(markdown, all, notes);
  const { body } = marks;
  const text = sourceOf(markdown, body);
  const { checks, acceptance, endsFailing } = checksIn(body);
  const gate = allOf(usable(id, checks, notes));
  const labelled = body.flatMap((one) =>
    one.kind === "text" && NAMES_COMMIT.test(headingText(one).replace(BULLET, ""))
      ? codeSpans(one.text).slice(0, 1)
      : [],
  );
  const commits = [...commitMessages(text), ...labelled.filter((span) => !span.startsWith("git "))];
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
    dropped: struckOut(line),
    failing: endsFailing || (gate === undefined && asksForFailingTests(title)) ? failing : undefined,
    fields: {
      files: filesOf(id, body, text, notes),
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
            ...below(marks.last ?? line, [...amendmentLines(progress), countersigned(progress)]),
            ...body.flatMap((step) => tick(markdown, step)),
          ]
        : below(marks.last ?? line, amendmentLines(progress)),
  };
  const boxes = [line, ...body].flatMap((one) => checkboxOf(one) ?? []);
  if (
    isTicked(task) ||
    /\b(?:DONE|COMPLETED?)\b/.test(line.text) ||
    (boxes.length > 0 && boxes.every(({ mark }) => mark === "x"))
  )
    flagAsMaybeDone(item, notes);
  return item;
}

function declaresNoFiles(text: string): boolean {
  const label = labelOf(text);
  return label !== undefined && FILES.test(label.name) && label.value !== "" && isNothing(label.value);
}

/** The declared files, and those that the commit step adds by name. */
function filesOf(id: string, body: readonly Line[], text: string, notes: Notes): string[] | undefined {
  const entries: string[] = [];
  let list: Line[] | undefined;
  const lists: Line[][] = [];
  for (const line of body) {
    const label =
      line.kind === "heading" ? { name: line.text.toLowerCase().replace(/:$/, ""), value: "" } : labelOf(line.text);
    if (line.kind !== "code" && label && FILES.test(label.name) && !list) {
      entries.push(label.value);
      lists.push((list = []));
    } else if (
      line.kind === "text" &&
      !checkboxOf(line) &&
      /^\d/.test(line.text) === /^\d/.test((list?.[0] ?? line).text) &&
      !STEP.test(unstyled(line.text.replace(BULLET, ""))) &&
      (BULLET.test(line.text) || line.indent > 0) &&
      !RUN.test(label?.name ?? "")
    )
      list?.push(line);
    else list = undefined;
  }
  const listed = lists.flatMap(entriesOf).flatMap((entry) => {
    const [first = "", ...nested] = entry.split("\n");
    return /[:：]\**$/.test(first) && !first.includes("`") ? nested : first;
  });
  const files = declaredFiles(id, [...entries, ...listed], notes);
  const added = Array.from(text.matchAll(/\bgit (?:add|rm) ([^\n&;`]+)/g), ([, words = ""]) =>
    words.split(/\s+/),
  ).flat();
  const named = scopeOf(added.filter((word) => /^[\w.][\w./-]*\.\w+$/.test(word))).files;
  return files && [...files, ...named.slice(0, 100).filter((path) => !matchesAny(files, path))];
}
