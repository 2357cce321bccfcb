// Reads JSON plans with a list of `steps`, each with fields such as `id`, `description`, `file_paths` and `depends_on`.
import { toOneLine } from "../../base/text/escape.js";
import { findNearest } from "../../base/text/suggest.js";
import { type Document, isRecord } from "../../documents/document.js";
import { readFinalChecks, readGateField } from "../import/gates.js";
import type { Item, Notes, ParsedPlan } from "../import/item.js";
import {
  type Row,
  findKey,
  findValue,
  readIds,
  readRows,
  reportOtherLists,
  toText,
  toTexts,
} from "../import/records.js";
import { defineReader } from "./reader.js";

export const stepsReader = defineReader("document", {
  format: "steps",
  help: ["steps", "JSON with `steps`"],
  rank: (document) => (findKey(document.value, "steps") && !findKey(document.value, "tasks") ? 60 : 0),
  read: readSteps,
});

const HOMES = {
  files: ["file_paths", "files"],
  needs: ["depends_on", "dependencies"],
  acceptance: ["acceptance_criteria"],
  tools: ["tools"],
  commands: ["commands"],
};

function readSteps(document: Document, notes: Notes): ParsedPlan {
  const key = findKey(document.value, "steps") ?? "steps";
  reportOtherLists(document, key, notes);
  const rows = readRows(document, [key], findValue(document.value, key), notes);
  return { items: rows.map((row) => buildItem(row, notes)), plan: readPlanFields(document, notes) };
}

/** The plan's own fields, beside `steps`. */
function readPlanFields(document: Document, notes: Notes): ParsedPlan["plan"] {
  const { file, value } = document;
  for (const key of ["defaults", "gate", "kill_criteria"].flatMap((name) => findKey(value, name) ?? [])) {
    const cure = "Save the plan with `plan --write`, and give it there.";
    notes.warn({ file, line: document.lineOf([key]) }, `"${key}" is not read beside steps. ${cure}`);
  }
  const checks = formatProtocol(findValue(value, "validation", "validation_protocol"));
  const validation = readFinalChecks(checks.join("\n"), checks, notes);
  return {
    decisions: toTexts(findValue(value, "decisions")),
    assumptions: toTexts(findValue(value, "assumptions")),
    setup: toTexts(findValue(value, "setup")).join(" && ") || undefined,
    validation,
  };
}

function toList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [value];
}

/** Turns checks into the text of a field. Each check may be a text or `{command, expected}`. */
function formatProtocol(protocol: unknown): string[] {
  return toList(protocol).flatMap((check) => {
    const commands = toTexts(findValue(check, "command", "commands"));
    const code = toText(findValue(check, "expected_exit_code", "exit_code"));
    const expected = code ? `exit ${code}` : toText(findValue(check, "expected", "expect", "expected_result"));
    if (commands.length === 0) return toTexts(check);
    return commands.map((command) => (expected ? `${command}\nExpected: ${toOneLine(expected, 600)}` : command));
  });
}

/** Each path may be a text, or `{path, action}`. */
function readPaths(value: unknown, { place }: Row, notes: Notes): string[] {
  if (!toList(value).some(isRecord)) return readIds(value);
  const changed = toList(value).filter((entry) => !/^(?:read|reference)/i.test(toText(findValue(entry, "action"))));
  const paths = changed.map((entry) => toText(isRecord(entry) ? findValue(entry, "path", "file", "file_path") : entry));
  if (!paths.includes("")) return paths;
  notes.warn(place, `an entry of the files of ${place.id} has no "path", so they set no limit. Give each a path.`);
  return [];
}

function buildItem(row: Row, notes: Notes): Item {
  const known = [...Object.values(HOMES).flat(), "validation_protocol"];
  for (const key of Object.keys(row.record)) {
    const meant = findNearest(key, known);
    if (meant && !row.has(meant))
      notes.warn(row.place, `"${key}" is no field, so it is only text for the agent. Did you mean "${meant}"?`);
  }
  const list = (field: keyof typeof HOMES, read = toTexts): string[] | undefined =>
    row.has(...HOMES[field]) ? read(row.take(...HOMES[field])) : undefined;
  const filled = (values?: string[]): string[] | undefined => (values?.length ? values : undefined);
  const description = toText(row.take("description"));
  const protocol = row.take("validation_protocol");
  const stated = toList(protocol).some((check) => findKey(check, "command", "commands"));
  const { gate, prose } = readGateField(row.place.id, formatProtocol(protocol).join("\n"), notes);
  const fields = {
    files: filled(list("files", (value) => readPaths(value, row, notes))),
    tools: filled(list("tools", readIds)),
    commands: filled(list("commands")),
    gate,
    acceptance: [...(list("acceptance") ?? []), ...(stated ? toTexts(protocol) : prose)],
  };
  const readOnly = fields.tools?.every((tool) => /^(?:read|grep|glob|ls|bash)$/i.test(tool));
  if (readOnly) notes.assume(`${row.place.id}: none of its tools edits, so it may change nothing`);
  const [title, needs] = [
    toText(row.take("title", "name")) || toOneLine(description.split("\n")[0] ?? "", 120),
    list("needs", readIds),
  ];
  return {
    ...row.describe(title, [description, ...row.rest()], notes),
    needs,
    fields: { ...fields, allow_empty: readOnly || undefined },
    write: ({ status, amended }) => row.write(status === "done" ? { status: "done" } : {}, amended, HOMES),
  };
}
