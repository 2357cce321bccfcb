// A task's labelled fields: `Files: …` on a line, in a list or a table, or as a heading of its own.
import { entriesOf, isNothing, labelOf, sectionName } from "./inline.js";
import { BULLET, type Line } from "./lines.js";

const LABELS = {
  agent: ["agent"],
  harness: ["harness"],
  model: ["model", "模型"],
  needs: ["blocked by", "blockedby", "depends on", "dependencies", "depends", "needs", "依赖", "依存"],
  skills: ["skills", "skill", "技能"],
  files: ["files", "file", "文件", "ファイル"],
  objective: ["objective", "goal", "description", "目标", "目的"],
  acceptance: ["acceptance", "acceptance criteria", "done when", "验收", "验收标准", "受け入れ基準"],
  validation: ["validation", "gate", "verify", "verification", "验证", "検証"],
  "stop when": ["stop when", "stop if", "停止条件"],
  status: ["status", "状态"],
  commit: ["commit", "commit message"],
};
const FIELDS = new Map(Object.entries(LABELS).flatMap(([field, labels]) => labels.map((label) => [label, field])));
export const FIELD_LABELS = [...FIELDS.keys()];

/** These hold one value, so a paragraph that follows is not theirs. */
const SHORT = new Set(["agent", "harness", "model", "needs", "skills", "files", "status", "commit"]);

export function fieldNamed(label: string): string | undefined {
  return FIELDS.get(label);
}

export interface Labelled {
  label: Line;
  /** What follows the label on its line, and the lines after that. */
  value: string;
  lines: Line[];
}

function labelsOn({ kind, text }: Line): { name: string; value: string }[] {
  if (kind === "heading") return [labelOf(text) ?? { name: sectionName(text), value: "" }];
  if (kind !== "text") return [];
  const [, name, value = ""] = /^\|([^|]{1,40})\|(.*)\|$/.exec(text) ?? /^\*\*([^*:]{1,40})\*\*$/.exec(text) ?? [];
  if (name !== undefined) return [{ name: sectionName(name), value: value.trim().replaceAll("\\|", "|") }];
  const several = text
    .slice(0, 1000)
    .split(/ [|·] |[,;] (?=\**[A-Z][\w ]{2,12}\**:)/)
    .map(labelOf);
  const short = several.length > 1 && several.every((label) => SHORT.has(fieldNamed(label?.name ?? "") ?? ""));
  return (short ? several : [labelOf(text)]).flatMap((label) => label ?? []);
}

export function labelledFields(body: readonly Line[]): Map<string, Labelled> {
  const fields = new Map<string, Labelled>();
  let open: { name: string; field: Labelled } | undefined;
  for (const line of body) {
    const nested =
      open &&
      line.kind === "text" &&
      line.indent >= open.field.label.indent + 2 &&
      open.field.label.kind === "text" &&
      BULLET.test(line.text);
    const labels = nested ? [] : labelsOn(line);
    const known = labels.filter(({ name }) => fieldNamed(name));
    for (const label of known) {
      const name = fieldNamed(label.name) ?? "";
      const earlier = fields.get(name);
      open = { name, field: earlier ?? { label: line, value: label.value, lines: [] } };
      // A field that is given twice holds both values.
      if (earlier && label.value !== "") earlier.value += `\n${label.value}`;
      fields.set(name, open.field);
    }
    if (known.length > 0 || !open) continue;
    const { label, value, lines } = open.field;
    const flush = line.kind === "text" && line.indent <= label.indent;
    const sibling =
      flush &&
      (BULLET.test(label.text)
        ? BULLET.test(line.text) && (value !== "" || labels.length > 0)
        : labels.length > 0 && !BULLET.test(line.text) && open.name !== "objective");
    const apart =
      flush &&
      !BULLET.test(line.text) &&
      (value !== "" || lines.length > 0) &&
      open.name !== "objective" &&
      (SHORT.has(open.name)
        ? value !== "" || line.number > (lines.at(-1)?.number ?? 0) + 1
        : line.number > (lines.at(-1) ?? label).number + 1);
    const closed =
      value !== "" &&
      SHORT.has(open.name) &&
      line.indent <= label.indent &&
      line.number > label.number + 1 + lines.length;
    if (line.kind === "heading" || line.kind === "rule" || sibling || apart || closed) open = undefined;
    else lines.push(line);
  }
  return fields;
}

/** A field as a list: its own line, then the entries below. */
export function valuesOf(field: Labelled | undefined): string[] {
  if (!field) return [];
  const { value, lines } = field;
  const fenced = lines[0]?.kind === "fence";
  const below = fenced ? lines.filter(({ kind }) => kind === "code").map(({ text }) => text) : entriesOf(lines);
  const wrapped = value !== "" && !fenced && lines[0] && !BULLET.test(lines[0].text) ? ` ${below.shift()}` : "";
  return [...(value + wrapped).split("\n"), ...below].filter((entry) => !isNothing(entry));
}
