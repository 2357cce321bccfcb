// `{steps: [{id, description, tools, file_paths, commands, reasoning, acceptance_criteria, validation_protocol, depends_on}]}`.
import { type Document, isRecord } from "../../documents/document.js";
import { oneLine } from "../../text/escape.js";
import { nearest } from "../../text/suggest.js";
import { statusOf } from "../import/declared.js";
import { gateInField } from "../import/gates.js";
import type { Item, Notes, Reading } from "../import/item.js";
import { type Row, idsOf, keyIn, reportOtherLists, rowsAt, textOf, textsOf, valueIn } from "../import/records.js";

const HOMES = {
  files: ["file_paths", "files"],
  needs: ["depends_on", "dependencies"],
  acceptance: ["acceptance_criteria"],
  tools: ["tools"],
  commands: ["commands"],
};

export function readSteps(document: Document, notes: Notes): Reading {
  const key = keyIn(document.value, "steps") ?? "steps";
  reportOtherLists(document, key, notes);
  const rows = rowsAt(document, [key], valueIn(document.value, key), notes);
  return { format: "steps", items: rows.map((row) => itemOf(row, notes)) };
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
  const stated = isRecord(protocol) ? valueIn(protocol, "command", "commands") : undefined;
  const { gate, prose } = gateInField(row.place.id, textsOf(stated ?? protocol).join("\n"), notes);
  const fields = {
    files: filled(list("files", idsOf)),
    tools: filled(list("tools", idsOf)),
    commands: filled(list("commands")),
    gate,
    acceptance: [...(list("acceptance") ?? []), ...(stated === undefined ? prose : textsOf(protocol))],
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
