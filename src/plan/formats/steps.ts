// Reads JSON plans with a list of `steps`, each with fields such as `id`, `description`, `file_paths` and `depends_on`.
import { present } from "../../base/errors.js";
import { oneLine } from "../../base/text/escape.js";
import { nearest } from "../../base/text/suggest.js";
import { type Document, isRecord } from "../../documents/document.js";
import { statusOf } from "../import/files-and-status.js";
import { finalChecks, gateInField } from "../import/gates.js";
import type { Item, Notes, ParsedPlan } from "../import/item.js";
import { type Row, idsOf, keyIn, reportOtherLists, rowsAt, textOf, textsOf, valueIn } from "../import/records.js";
import type { PlanReader } from "./reader.js";

export const stepsReader: PlanReader = {
  format: "steps",
  help: ["steps", "JSON with `steps`"],
  rank: ({ document }) => (document && keyIn(document.value, "steps") && !keyIn(document.value, "tasks") ? 60 : 0),
  read: ({ document }, notes) => readSteps(present(document, "the document"), notes),
};

const HOMES = {
  files: ["file_paths", "files"],
  needs: ["depends_on", "dependencies"],
  acceptance: ["acceptance_criteria"],
  tools: ["tools"],
  commands: ["commands"],
};

function readSteps(document: Document, notes: Notes): ParsedPlan {
  const key = keyIn(document.value, "steps") ?? "steps";
  reportOtherLists(document, key, notes);
  const rows = rowsAt(document, [key], valueIn(document.value, key), notes);
  return { items: rows.map((row) => itemOf(row, notes)), plan: planOf(document, notes) };
}

/** The plan's own fields, beside `steps`. */
function planOf(document: Document, notes: Notes): ParsedPlan["plan"] {
  const { file, value } = document;
  for (const key of ["defaults", "gate", "kill_criteria"].flatMap((name) => keyIn(value, name) ?? [])) {
    const cure = "Save the plan with `plan --write`, and give it there.";
    notes.warn({ file, line: document.lineOf([key]) }, `"${key}" is not read beside steps. ${cure}`);
  }
  const checks = protocolOf(valueIn(value, "validation", "validation_protocol"));
  const validation = finalChecks(checks.join("\n"), checks, notes);
  return {
    decisions: textsOf(valueIn(value, "decisions")),
    assumptions: textsOf(valueIn(value, "assumptions")),
    setup: textsOf(valueIn(value, "setup")).join(" && ") || undefined,
    validation,
  };
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [value];
}

/** Turns checks into the text of a field. Each check may be a text or `{command, expected}`. */
function protocolOf(protocol: unknown): string[] {
  return listOf(protocol).flatMap((check) => {
    const commands = textsOf(valueIn(check, "command", "commands"));
    const code = textOf(valueIn(check, "expected_exit_code", "exit_code"));
    const expected = code ? `exit ${code}` : textOf(valueIn(check, "expected", "expect", "expected_result"));
    if (commands.length === 0) return textsOf(check);
    return commands.map((command) => (expected ? `${command}\nExpected: ${oneLine(expected, 600)}` : command));
  });
}

/** Each path may be a text, or `{path, action}`. */
function pathsOf(value: unknown, { place }: Row, notes: Notes): string[] {
  if (!listOf(value).some(isRecord)) return idsOf(value);
  const changed = listOf(value).filter((entry) => !/^(?:read|reference)/i.test(textOf(valueIn(entry, "action"))));
  const paths = changed.map((entry) => textOf(isRecord(entry) ? valueIn(entry, "path", "file", "file_path") : entry));
  if (!paths.includes("")) return paths;
  notes.warn(place, `an entry of the files of ${place.id} has no "path", so they set no limit. Give each a path.`);
  return [];
}

function itemOf(row: Row, notes: Notes): Item {
  const known = [...Object.values(HOMES).flat(), "validation_protocol"];
  for (const key of Object.keys(row.record)) {
    const meant = nearest(key, known);
    if (meant && !row.has(meant))
      notes.warn(row.place, `"${key}" is no field, so it is only text for the agent. Did you mean "${meant}"?`);
  }
  const list = (field: keyof typeof HOMES, read = textsOf): string[] | undefined =>
    row.has(...HOMES[field]) ? read(row.take(...HOMES[field])) : undefined;
  const filled = (values?: string[]): string[] | undefined => (values?.length ? values : undefined);
  const description = textOf(row.take("description"));
  const protocol = row.take("validation_protocol");
  const stated = listOf(protocol).some((check) => keyIn(check, "command", "commands"));
  const { gate, prose } = gateInField(row.place.id, protocolOf(protocol).join("\n"), notes);
  const fields = {
    files: filled(list("files", (value) => pathsOf(value, row, notes))),
    tools: filled(list("tools", idsOf)),
    commands: filled(list("commands")),
    gate,
    acceptance: [...(list("acceptance") ?? []), ...(stated ? textsOf(protocol) : prose)],
  };
  const readOnly = fields.tools?.every((tool) => /^(?:read|grep|glob|ls|bash)$/i.test(tool));
  if (readOnly) notes.assume(`${row.place.id}: none of its tools edits, so it may change nothing`);
  return {
    ...row.place,
    title: textOf(row.take("title", "name")) || oneLine(description.split("\n")[0] ?? "", 120),
    ...statusOf(textOf(row.take("status")), row.place, notes),
    needs: list("needs", idsOf),
    text: [description, ...row.rest()].filter(Boolean).join("\n\n"),
    fields: { ...fields, allow_empty: readOnly || undefined },
    amended: row.amended,
    write: ({ status, amended }) => row.write(status === "done" ? { status: "done" } : {}, amended, HOMES),
  };
}
