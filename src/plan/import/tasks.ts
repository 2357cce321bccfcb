// Turns a source's items into tasks in the native shape.
import { toOneLine } from "../../base/text/escape.js";
import { joinCommands } from "./commands.js";
import { groupIntoBatches, orderItems, writesTests } from "./group.js";
import { type Item, type ItemFields, type Notes, listIds } from "./item.js";
import { buildObjective, isOpen } from "./objective.js";
import { type Placed, deriveNeeds } from "./order.js";

export interface ImportedTask {
  task: Record<string, unknown>;
  items: Item[];
}

/** How a title starts when its item only checks or runs something. */
const ONLY_CHECKS =
  /^(?:(?:final|full|manual(?:ly)?|end-to-end|e2e|integration) )*(?:run|re-?run|verif|ensure|validat|test\b|check(?! ?point)|confirm|review|audit|smoke|commit|push|inspect|investigate|验证|运行|检查|確認|検証)|(?:verification|validation|確認|検証|확인)(?: sweep| pass)?\.?$/i;

/** Matches a hidden gate's label or key, in any of the formats. */
const HIDDEN_GATE = /^[ \t>|#*_+-]{0,20}hidden[ _-]?gate[*_ ]{0,4}(?:[:：|]|$)/im;

export function buildTasks(items: readonly Item[], pointer: string, notes: Notes): ImportedTask[] {
  renameDuplicates(items, notes);
  refuseHiddenGates(items, notes);
  const taken = new Set(items.map(({ id }) => id));
  const batches = groupIntoBatches(orderItems(items, notes)).map((batch): Placed => {
    const ids = batch.items.map(({ id }) => id);
    let id = ids.length > 1 ? `${ids[0]}-${ids.at(-1)}` : ids.join();
    while (ids.length > 1 && taken.has(id)) id += "+";
    return { ...batch, id, open: batch.items.some(isOpen) };
  });
  const needs = deriveNeeds(batches, notes);
  const sizes = new Map<Item["group"], number>();
  for (const { group } of items) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const assumeFor = (lead: string, some: readonly Item[]): void => {
    if (some.length > 0) notes.assume(`${lead}: ${listIds(some)}`);
  };
  assumeFor(
    "Marked done, and not done again",
    items.filter(({ done }) => done),
  );
  assumeFor(
    "Marked skipped or dropped, and not run",
    items.filter((item) => !item.done && !isOpen(item)),
  );
  return batches.map((batch, at) => ({
    task: {
      id: batch.id,
      title: chooseTitle(batch.items, sizes),
      ...buildTask(batch, needs[at] ?? [], pointer, notes),
    },
    items: batch.items,
  }));
}

/**
 * Imported formats have no field for a hidden gate, so its text would go into the brief, where the agent would see it.
 */
function refuseHiddenGates(items: readonly Item[], notes: Notes): void {
  const shared = items[0]?.context?.find(({ room }) => room !== undefined)?.text ?? "";
  const isShared = HIDDEN_GATE.test(shared);
  for (const item of items.filter((one) => isOpen(one) && (isShared || HIDDEN_GATE.test(one.text)))) {
    notes.refuse(
      item,
      `${item.id} names a hidden gate, which in this format is text that the agent would read. Take it out, save the plan with \`plan --write\`, and give it there as hidden_gate.`,
    );
  }
}

/** A second item with the same id gets a suffix, so that neither is lost. */
function renameDuplicates(items: readonly Item[], notes: Notes): void {
  const seen = new Map<string, number>();
  const needed = new Set(items.flatMap(({ needs }) => needs ?? []));
  for (const item of items) {
    const { id } = item;
    const times = (seen.get(id) ?? 0) + 1;
    seen.set(id, times);
    if (times === 1) continue;
    item.id = `${id}~${times}`;
    if (needed.has(id))
      notes.refuse(item, `two tasks have the id "${id}", and another depends on it. Give each its own.`);
    else notes.warn(item, `the id "${id}" is used more than once, so this one is called "${item.id}".`);
  }
}

function buildTask(
  { id, items, open, testFirst }: Placed,
  needs: string[],
  pointer: string,
  notes: Notes,
): Record<string, unknown> {
  const assume = (text: string): void => (open ? notes.assume(`${id}: ${text}`) : undefined);
  const fields = mergeFields(items);
  const names = listIds(items);
  if (testFirst && items.at(-1)?.failing)
    assume("it ends with failing tests, and no later item was found that makes them pass");
  else if (testFirst) assume(`${names} are one task, so that failing tests land with the work that makes them pass`);
  else if (items.length > 1) assume(`${names} are small, so one agent does them in order`);
  if (fields.human_gate) assume("it is a checkpoint, so it waits for a person");
  else if (items.some(({ title }) => /^check ?point /i.test(title)))
    assume('its title names a feature, so it waits for nobody; "Checkpoint: …" would');
  const checksOnly = items.filter(isOpen).every(({ title }) => ONLY_CHECKS.test(title.slice(0, 200)));
  if (open && !fields.allow_empty && (checksOnly || fields.human_gate)) {
    fields.allow_empty = true;
    if (!fields.human_gate) assume("it only checks, so it may change nothing");
  }
  const dropped = open || items.some(({ done }) => done) ? undefined : items[0]?.dropped;
  return {
    objective: buildObjective(items, pointer, fields.files !== undefined),
    needs,
    ...fields,
    ...Object.fromEntries(items.flatMap(({ amended }) => Object.entries(amended ?? {}))),
    ...(!open && (dropped === undefined ? { done: true } : { dropped })),
  };
}

/** A task that holds a whole group takes the group's title. `sizes` gives the number of items in each group. */
function chooseTitle(items: readonly Item[], sizes: ReadonlyMap<Item["group"], number>): string {
  const cures = items.filter(({ failing }) => !failing);
  const lead = cures.find(({ title }) => !writesTests(title)) ?? cures[0] ?? items[0];
  if (items.length === 1 || !lead?.group) return lead?.title ?? "";
  const whole = items.filter(({ group }) => group === lead.group).length === sizes.get(lead.group);
  const heading = toOneLine(lead.group.title.slice(0, 300), 120)
    .replace(/^(?:phase )?[\d.]+:? /i, "")
    .replace(/ \(priority: \w+\).*| ?\p{Extended_Pictographic}.*/iu, "");
  return whole && heading !== ""
    ? heading
    : `${lead.title.length > 80 ? `${lead.title.slice(0, 80).replace(/ \S*$/, "")} …` : lead.title}, and ${items.length - 1} more`;
}

function mergeFields(items: readonly Item[]): ItemFields {
  const all = items.map(({ fields }) => fields);
  const groups = new Set(items.flatMap(({ context = [] }) => context));
  const acceptance = [...all, ...groups].flatMap((one) => one.acceptance ?? []);
  const commits = all.flatMap(({ commit }) => commit ?? []);
  const merged: ItemFields = {
    ...Object.fromEntries(all.flatMap((fields) => Object.entries(fields))),
    files: all.every(({ files }) => files) ? [...new Set(all.flatMap(({ files }) => files ?? []))] : undefined,
    gate: joinCommands(all.flatMap(({ gate }) => gate ?? [])),
    acceptance: acceptance.length > 0 ? [...new Set(acceptance)] : undefined,
    commit: commits.at(-1),
    allow_empty: all.every((fields) => fields.allow_empty) || undefined,
  };
  return Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== undefined));
}
