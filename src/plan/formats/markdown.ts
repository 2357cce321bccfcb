// Plain Markdown: sections for the plan's fields, and a heading with labelled fields for each task.
import { BUILT_IN_AGENTS } from "../../config/schema.js";
import { oneLine } from "../../text/escape.js";
import { nearest } from "../../text/suggest.js";
import { declaredFiles, statusOf } from "../import/declared.js";
import { checksInField, gateInField, usable } from "../import/gates.js";
import type { Item, Notes, Reading, Setting } from "../import/item.js";
import { FIELD_LABELS, type Labelled, fieldNamed, labelledFields, valuesOf } from "../markdown/fields.js";
import {
  type Headed,
  contextOf,
  headedTasks,
  headingText,
  outsideOf,
  straysOf,
  taskHeading,
} from "../markdown/headed.js";
import { checkboxOf, codeSpans, entriesOf, isNothing, labelOf, sectionName, unstyled } from "../markdown/inline.js";
import { BULLET, type Line, type Markdown, sectionAt, sourceOf } from "../markdown/lines.js";
import { amendmentLines, below, isRevisionHeading, revisionEntry, takeMarks, tick } from "../markdown/marks.js";
import { referencesTo } from "../markdown/references.js";
import { reportUnread } from "../markdown/unread.js";

const SECTIONS = {
  decisions: /^(?:\w+ )?decisions$|^决策|^決定/,
  assumptions: /^(?:\w+ )?assumptions$|^假设|^前提/,
  skills: /^(?:\w+ )?skills$|^技能/,
  validation: /^(?:(?:final|global|overall|plan) )?validation$|^验证$|^検証$/,
};
const NUMBERED = /^(?:step |phase )?([A-Za-z]{0,4}-?\d+[a-z]?(?:\.\d+)*)(?:[.):：]\s?|\s[-–—]\s|\s|$)/i;
const SLUG = /^(?:task:? )?`?([a-z][\w.-]*)`?(?::\s|\s[-–—]\s|$)/;

function planSection({ text }: Line): string | undefined {
  return Object.entries(SECTIONS).find(([, pattern]) => pattern.test(sectionName(text)))?.[0];
}

/** A heading is a task if labelled fields follow it, or if it is called one, or numbered among the tasks. */
export function plainTasks(markdown: Markdown): Headed[] {
  const { lines } = markdown;
  let [listLevel, taskLevel] = [Infinity, Infinity];
  let [number, lastLevel] = [0, 0];
  return headedTasks(markdown, (line, at) => {
    const [text, level] = [headingText(line), line.level ?? 0];
    const within = level > taskLevel;
    if (level <= listLevel) listLevel = Infinity;
    if (!within) taskLevel = Infinity;
    if (/^(?:tasks|task list|任务|タスク)$/.test(sectionName(text)) && !taskHeading(text)) listLevel = level;
    const own = sectionAt(lines, at, (next) => !fieldNamed(sectionName(next.text)) || level === 1);
    const labels = new Set(labelledFields(own).keys());
    const called = taskHeading(text);
    const [lead, id] = NUMBERED.exec(text) ?? SLUG.exec(text) ?? [];
    const deeper = (lines[at + own.length + 1]?.level ?? 0) > level;
    const enough = !within && (id !== undefined || level === lastLevel) ? 1 : 2;
    const listed = level > listLevel && !within && !deeper;
    if (
      !called &&
      (fieldNamed(sectionName(text)) || planSection(line) || isRevisionHeading(line)) &&
      (within || labels.size < 2)
    )
      return undefined;
    if (level === listLevel || (level === 1 && !called)) return undefined;
    if (!called && !listed && labels.size < enough && !labels.has("objective")) return undefined;
    taskLevel = lastLevel = level;
    number++;
    return (
      called ?? {
        id: id ?? String(number),
        title: text
          .slice(lead?.length)
          .replace(/^task: /i, "")
          .trim(),
      }
    );
  });
}

export function readMarkdown(markdown: Markdown, { agents }: Setting, notes: Notes): Reading {
  const tasks = plainTasks(markdown);
  const outside = outsideOf(markdown, tasks);
  const sections = new Map<string, Line[]>();
  const taken = new Set<Line>();
  for (const [at, line] of outside.entries()) {
    const name = line.kind === "heading" && !taken.has(line) ? planSection(line) : undefined;
    if (name === undefined) continue;
    const lines = sectionAt(outside, at, (next) => planSection(next) !== undefined);
    sections.set(name, (sections.get(name) ?? []).concat(lines));
    for (const one of [line, ...lines]) taken.add(one);
  }
  const rest = outside.filter((line) => !taken.has(line));
  reportUnread(
    markdown,
    straysOf(markdown, tasks, rest),
    "as a heading with fields such as `Objective:` under it",
    notes,
  );
  const entries = (name: string): string[] => entriesOf(sections.get(name) ?? []).filter((entry) => !isNothing(entry));
  const skills = entries("skills").flatMap(namesIn);
  const known = { agents, skills, idsIn: referencesTo(tasks) };
  const validation = usable("Validation", checksInField(sourceOf(markdown, sections.get("validation") ?? [])), notes);
  for (const prose of entries("validation").filter((entry) => checksInField(entry).length === 0)) {
    notes.assume(`Validation: "${oneLine(prose, 80)}" is prose, and is not run`);
  }
  const context = contextOf(markdown, rest).map((text) => ({
    title: "The plan",
    text: text.slice(text.indexOf("\n") + 1),
  }));
  return {
    format: "markdown",
    items: tasks.map((task) => ({ ...itemOf(markdown, task, known, notes), context })),
    plan: {
      decisions: entries("decisions"),
      assumptions: entries("assumptions"),
      validation: validation.length > 0 ? validation : undefined,
    },
    finish: revisionEntry(markdown),
  };
}

/** "`a`, `b`", "a, b" or "a: what it is for". */
function namesIn(entry: string): string[] {
  const [head = ""] = entry.split(/:\s|\s[-–—(]/);
  const spans = codeSpans(head);
  return (spans.length > 0 ? spans : unstyled(head).split(/[,;，、]/))
    .map((name) => name.trim())
    .filter((name) => !isNothing(name));
}

interface Known {
  agents: readonly string[];
  skills: readonly string[];
  idsIn: (entry: string) => string[];
}

/** `executor` is the run's default agent, unless a harness picks one. */
function agentOf(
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
      `${id}: the harness ${oneLine(harness, 40)} means ${program ? `the agent ${program}` : "the run's default agent"}`,
    );
  return program;
}

function itemOf(markdown: Markdown, { id, title, line, body: all }: Headed, known: Known, notes: Notes): Item {
  const { body, amended, last, countersigned } = takeMarks(markdown, all, notes);
  const fields = labelledFields(body);
  const place = { id, file: markdown.file, line: line.number };
  const word = (name: string): string | undefined => {
    const value = valuesOf(fields.get(name))[0]
      ?.replace(/\s\(.*/s, "")
      .replace(/[`*]/g, "")
      .trim();
    return value === undefined || /^(?:default|auto|inherit|any)$/i.test(value) ? undefined : value;
  };
  const textOf = (field?: Labelled): string =>
    field ? `${field.value}\n${sourceOf(markdown, field.lines)}`.trim() : "";
  for (const one of body) {
    const name = one.kind === "text" ? labelOf(one.text)?.name : undefined;
    const meant = name && name.length > 5 && !fieldNamed(name) ? nearest(name, FIELD_LABELS) : undefined;
    if (meant && !fields.has(fieldNamed(meant) ?? ""))
      notes.warn(
        { ...place, line: one.number },
        `"${name}" is no field, so it is only text for the agent. Did you mean "${meant}"?`,
      );
  }
  const { gate, prose } = gateInField(id, textOf(fields.get("validation")), notes);
  const skills = [...new Set([...known.skills, ...valuesOf(fields.get("skills")).flatMap(namesIn)])];
  const consumed = new Set(
    [...fields].flatMap(([name, field]) =>
      name === "files" || name === "validation" ? [] : [field.label, ...(name === "objective" ? [] : field.lines)],
    ),
  );
  const objective = fields.get("objective");
  const told = body.filter((one) => !consumed.has(one) || one === objective?.label);
  const [status, blockers, stops] = [fields.get("status"), fields.get("needs"), valuesOf(fields.get("stop when"))];
  const state = statusOf(word("status") ?? "", place, notes);
  const acceptance = valuesOf(fields.get("acceptance"));
  const files = valuesOf(fields.get("files"));
  return {
    ...place,
    title,
    text: sourceOf(markdown, told),
    substance: [textOf(objective), ...acceptance].join("\n"),
    ...state,
    done: state.done || countersigned || checkboxOf(line)?.mark === "x" || /✅/.test(line.text),
    needs: blockers && valuesOf(blockers).flatMap(known.idsIn),
    fields: {
      agent: agentOf(id, word("agent"), word("harness"), known, notes),
      model: word("model"),
      skills: skills.length > 0 ? skills : undefined,
      files: declaredFiles(
        id,
        files.flatMap((entry) => entry.split("\n")),
        notes,
      ),
      gate,
      acceptance: [...acceptance, ...prose],
      stop_when: stops.length > 0 ? stops : undefined,
      commit: word("commit"),
      human_gate: /^(?:human )?checkpoint\b/i.test(title) || undefined,
    },
    amended,
    write(progress) {
      const edits = below(last ?? line, amendmentLines(progress));
      if (progress.status !== "done") return edits;
      if (status?.value) {
        const start = markdown.text.lastIndexOf(status.value, status.label.end);
        return [...edits, ...tick(markdown, line), { start, end: start + status.value.length, text: "done" }];
      }
      if (checkboxOf(line)) return [...edits, ...tick(markdown, line)];
      const [first] = fields.values();
      const model = first?.label.kind === "text" ? first.label : undefined;
      if (!model) return [...edits, ...below(last ?? line, ["Status: done"])];
      const lead =
        markdown.text.slice(model.start, model.end - model.text.length).replace(/\S.*/, "") +
        (BULLET.exec(model.text)?.[0] ?? "");
      return [
        ...edits,
        {
          start: model.start,
          end: model.start,
          text: `${lead}${model.text.includes("**") ? "**Status:**" : "Status:"} done\n`,
        },
      ];
    },
  };
}
