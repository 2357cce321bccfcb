// Reads plain Markdown: sections for the plan's fields, and a heading with labelled fields for each task.
import { BUILT_IN_AGENTS } from "../../agents/index.js";
import { toOneLine } from "../../base/text/escape.js";
import { isCheckpoint, readDeclaredFiles, readStatusField } from "../import/files-and-status.js";
import { readFinalChecks, readGateField } from "../import/gates.js";
import type { Item, Notes, ParsedPlan, PlanLocation } from "../import/item.js";
import { readPlanContext } from "../markdown/context.js";
import { areDoneMarks, findFeatures } from "../markdown/features.js";
import { type Labelled, listFieldValues, readLabelledFields } from "../markdown/fields.js";
import { isNothing, listCodeSpans, listEntries, readCheckbox, removeStyles } from "../markdown/inline.js";
import { type Line, type Markdown, sliceSection, sliceSource } from "../markdown/lines.js";
import { addRevisionEntry, formatAmendment, insertBelow, takeMarks } from "../markdown/marks.js";
import { readPhases } from "../markdown/phases.js";
import { classifySection, findPlainTasks } from "../markdown/plain-tasks.js";
import { createReferenceResolver } from "../markdown/references.js";
import { findStatus, markDone } from "../markdown/status.js";
import {
  type Headed,
  explainStruckOut,
  findUnreadLines,
  isTicked,
  listLinesOutside,
} from "../markdown/task-headings.js";
import { reportUnreadChecks, reportUnreadFields } from "../markdown/unread-fields.js";
import { reportUnread } from "../markdown/unread.js";
import { defineReader } from "./reader.js";

export const markdownReader = defineReader("markdown", {
  format: "markdown",
  help: ["Markdown", "a heading for each task, with fields such as `Objective:` and `Files:`"],
  rank(markdown) {
    if (findPlainTasks(markdown).length === 0) return 0;
    const features = findFeatures(markdown);
    const { labels, numbered, hasTaskHeadings, hasDottedNumbers, hasAssignments, hasDescriptions } = features;
    const isOutline =
      numbered.length > 0 &&
      !areDoneMarks(numbered, features) &&
      (!hasTaskHeadings || hasDottedNumbers) &&
      !(hasAssignments && labels.has("objective"));
    return !isOutline && (hasTaskHeadings || hasAssignments || hasDescriptions) ? 60 : 30;
  },
  read: readMarkdown,
});

function readMarkdown(markdown: Markdown, notes: Notes, { agents }: PlanLocation): ParsedPlan {
  const tasks = findPlainTasks(markdown);
  const outside = listLinesOutside(markdown, tasks);
  const sections = new Map<string, Line[]>();
  const taken = new Set<Line>();
  for (const [at, line] of outside.entries()) {
    const name = line.kind === "heading" && !taken.has(line) ? classifySection(line) : undefined;
    if (name === undefined) continue;
    const lines = sliceSection(outside, at, (next) => classifySection(next) !== undefined);
    sections.set(name, (sections.get(name) ?? []).concat(lines));
    for (const one of [line, ...lines]) taken.add(one);
  }
  const rest = outside.filter((line) => !taken.has(line));
  reportUnread(
    markdown,
    findUnreadLines(markdown, tasks, rest),
    "as a heading with fields such as `Objective:` under it",
    notes,
  );
  const entries = (name: string): string[] =>
    listEntries(sections.get(name) ?? []).filter((entry) => !isNothing(entry));
  const skills = entries("skills").flatMap(readNames);
  reportUnreadChecks(markdown, rest, notes);
  const phases = readPhases(markdown, tasks, rest, notes);
  const known = { agents, skills, idsIn: createReferenceResolver(tasks, phases) };
  const inherited = new Map<string, string[]>();
  for (const { ids, blockers } of phases) {
    const needs = blockers.flatMap(known.idsIn);
    for (const id of ids) inherited.set(id, [...(inherited.get(id) ?? []), ...needs]);
  }
  const validation = readFinalChecks(
    sliceSource(markdown, sections.get("validation") ?? []),
    entries("validation"),
    notes,
  );
  const context = readPlanContext(markdown, rest).map((text) => ({
    title: "The plan",
    text: text.slice(text.indexOf("\n") + 1),
  }));
  return {
    items: tasks.map((task) => {
      const item = buildItem(markdown, task, known, notes);
      const after = inherited.get(task.id) ?? [];
      return { ...item, ...(item.needs ? { needs: [...item.needs, ...after] } : { after }), context };
    }),
    plan: {
      decisions: entries("decisions"),
      assumptions: entries("assumptions"),
      validation,
    },
    finish: addRevisionEntry(markdown),
  };
}

/** Reads the names in an entry such as "`a`, `b`", "a, b" or "a: what it is for". */
function readNames(entry: string): string[] {
  const [head = ""] = entry.split(/:\s|\s[-–—(]/);
  const spans = listCodeSpans(head);
  return (spans.length > 0 ? spans : removeStyles(head).split(/[,;，、]/))
    .map((name) => name.trim())
    .filter((name) => !isNothing(name));
}

/** A commit message, without the code span or the quotes around it and a remark after those. */
function readCommitMessage(value = ""): string | undefined {
  const [, , quoted] = /^(["`])(.+?)\1(?:\s\(.*\))?$/.exec(removeStyles(value)) ?? [];
  return /^(?:default|auto|)$/i.test(value) ? undefined : (quoted ?? removeStyles(value));
}

interface Known {
  agents: readonly string[];
  skills: readonly string[];
  idsIn: (entry: string) => string[];
}

/** `executor` is the run's default agent, unless a harness picks one. */
function chooseAgent(
  id: string,
  agent: string | undefined,
  harness: string | undefined,
  known: Known,
  notes: Notes,
): string | undefined {
  const spelled = (name?: string): string | undefined =>
    known.agents.find((one) => one.toLowerCase() === name?.toLowerCase());
  const role = agent === undefined || /^executor$/i.test(agent);
  const program =
    BUILT_IN_AGENTS.find((name) => name === harness?.toLowerCase().replace(/[ -](?:code|cli)$/, "")) ??
    spelled(harness);
  if (!role && (spelled(agent) || program === undefined)) return spelled(agent) ?? agent;
  if (harness !== undefined)
    notes.assume(
      `${id}: the harness ${toOneLine(harness, 40)} means ${program ? `the agent ${program}` : "the run's default agent"}`,
    );
  return program;
}

function buildItem(markdown: Markdown, task: Headed, known: Known, notes: Notes): Item {
  const { id, title, line, body: all } = task;
  const { body, amended, last, countersigned } = takeMarks(markdown, all, notes);
  const fields = readLabelledFields(body);
  const place = { id, file: markdown.file, line: line.number };
  const word = (name: string): string | undefined => {
    const value = listFieldValues(fields.get(name))[0]
      ?.replace(/\s\(.*/s, "")
      .replace(/[`*]/g, "")
      .trim();
    return value === undefined || /^(?:default|auto|inherit|any)$/i.test(value) ? undefined : value;
  };
  const textOf = (field?: Labelled): string =>
    field ? `${field.value}\n${sliceSource(markdown, field.lines)}`.trim() : "";
  reportUnreadFields(markdown.file, body, fields, notes);
  const { gate, prose } = readGateField(id, textOf(fields.get("validation")), notes);
  const skills = [...new Set([...known.skills, ...listFieldValues(fields.get("skills")).flatMap(readNames)])];
  // A table's row may mix fields that the brief shows with fields that it omits. The brief shows such a row whole.
  const isInBrief = (name: string): boolean => ["files", "validation", "objective"].includes(name);
  const consumed = new Set(
    [...fields].flatMap(([name, field]) =>
      isInBrief(name) ? [] : [field.label, ...field.lines].map(({ number }) => number),
    ),
  );
  for (const [name, { label }] of fields) if (isInBrief(name)) consumed.delete(label.number);
  const objective = fields.get("objective");
  const told = body.filter(({ number }) => !consumed.has(number));
  const [blockers, stops] = [fields.get("needs"), listFieldValues(fields.get("stop when"))];
  const state = readStatusField(findStatus(fields), place, notes);
  const acceptance = listFieldValues(fields.get("acceptance"));
  const files = listFieldValues(fields.get("files"));
  return {
    ...place,
    title,
    text: sliceSource(markdown, told),
    substance: [textOf(objective), ...acceptance].join("\n"),
    done: state.done || countersigned || readCheckbox(line)?.mark === "x" || isTicked(task),
    dropped: state.dropped ?? explainStruckOut(line),
    needs: blockers && listFieldValues(blockers).flatMap(known.idsIn),
    fields: {
      agent: chooseAgent(id, word("agent"), word("harness"), known, notes),
      model: word("model"),
      skills: skills.length > 0 ? skills : undefined,
      files: readDeclaredFiles(
        id,
        files.flatMap((entry) => entry.split("\n")),
        notes,
      ),
      gate,
      acceptance: [...acceptance, ...prose],
      stop_when: stops.length > 0 ? stops : undefined,
      commit: readCommitMessage(listFieldValues(fields.get("commit"))[0]),
      human_gate: isCheckpoint(title) || undefined,
    },
    amended,
    write: (progress) => [
      ...insertBelow(last ?? line, formatAmendment(progress)),
      ...(progress.status === "done" ? markDone(markdown, line, last ?? line, fields) : []),
    ],
  };
}
