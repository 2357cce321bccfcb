// Reads a folder of `NN_slug_plan.md` files whose front matter makes a tree. Only the leaves run.
import path from "node:path";
import { addTo } from "../../base/groups.js";
import { type TextEdit, insertAt } from "../../documents/edits.js";
import { joinCommands } from "../import/commands.js";
import { readDeclaredFiles, readItemState, readStatusField } from "../import/files-and-status.js";
import { readChecksInField, selectUsableChecks } from "../import/gates.js";
import type { Item, ItemProgress, Notes, ParsedPlan } from "../import/item.js";
import { readIds, toText, toTexts } from "../import/records.js";
import { readFrontMatter } from "../markdown/front-matter.js";
import { isNothing, listEntries } from "../markdown/inline.js";
import { type Markdown, findTitle, scanMarkdown, sliceSection, sliceSource } from "../markdown/lines.js";
import { addRevisionEntry, formatAmendment, insertBelow, isRevisionHeading, takeMarks } from "../markdown/marks.js";
import { countHumanStops } from "../markdown/stops.js";
import { findPart, findStop, reportParent, reportUnreadKeys } from "./plan-tree-parts.js";
import { defineReader } from "./reader.js";

export const planTreeReader = defineReader("folder", {
  format: "plan-tree",
  help: ["a folder", "of NN_slug_plan.md files"],
  rank: (folder) => (Object.keys(folder.files).some(isTreeMember) ? 50 : 0),
  read({ path: root, files, named }, notes) {
    const members: Markdown[] = [];
    for (const [name, text] of Object.entries(files)) {
      const file = path.join(root, name);
      if (isTreeMember(name)) members.push(scanMarkdown(file, text));
      else
        notes.warn(
          { file, line: 1 },
          "this looks like a plan of the tree and was not read. To run it, call it NN_slug_plan.md and put it beside the others.",
        );
    }
    return { ...readPlanTree(members, notes), pick: named };
  },
});

export const TREE_FILE = /^(\d+)_(.+)_plan\.md$/i;

/** Whether a path in the folder is read. Dropped plans may have been moved to a folder of their own. */
export function isTreeMember(name: string): boolean {
  return TREE_FILE.test(path.basename(name)) && [".", "dropped"].includes(path.dirname(name));
}

const KEYS = ["title", "parent", "children", "depends_on", "dropped", "exec_status", "exec_runs", "updated"];
const STATUSES: Partial<Record<ItemProgress["status"], string>> = {
  done: "done",
  running: "in_progress",
  waiting: "in_progress",
  failed: "blocked",
  blocked: "blocked",
};

interface Node {
  markdown: Markdown;
  /** Its number and slug: "01_data". */
  id: string;
  names: string[];
  front: Record<string, unknown>;
  set: (fields: object) => TextEdit[];
  parent?: Node;
  children: Node[];
}

function readNode(markdown: Markdown): Node {
  const [name = "", number = "", slug = ""] = TREE_FILE.exec(path.basename(markdown.file)) ?? [];
  const front = readFrontMatter(markdown);
  const document = front.read(KEYS);
  const set = (fields: object): TextEdit[] => {
    const entries = Object.entries(fields) as [string, string | string[]][];
    const present = entries.filter(([key]) => key in document.value);
    const added = entries
      .filter(([key]) => !(key in document.value))
      .map(([key, value]) => `${key}: ${Array.isArray(value) ? `[${value.join(", ")}]` : value}`);
    const last = front.lines.at(-1);
    const changed = present.length > 0 ? (document.set?.([], Object.fromEntries(present)) ?? []) : [];
    return [...changed, ...(last ? insertBelow(last, added, "\n") : [insertAt(0, `---\n${added.join("\n")}\n---\n`)])];
  };
  const id = `${number}_${slug}`;
  return { markdown, id, names: [id, number, slug, name, name.slice(0, -3)], front: document.value, set, children: [] };
}

function listAncestors(node: Node): Node[] {
  const nodes = new Set<Node>();
  for (let next: Node | undefined = node; next && !nodes.has(next); next = next.parent) nodes.add(next);
  return [...nodes];
}

function readDroppedReason({ front }: Node): string | undefined {
  const reason = toText(front.dropped);
  return isNothing(reason) || /^false$/i.test(reason) ? undefined : reason.replace(/^(?:true|yes)$/i, "it is dropped");
}

function readPlanTree(files: readonly Markdown[], notes: Notes): ParsedPlan {
  const nodes = files.map(readNode);
  const named = new Map<string, Node[]>();
  for (const node of nodes) for (const name of new Set(node.names)) addTo(named, name.toLowerCase(), node);
  for (const node of nodes) addTo(named, `#${Number(node.names[1])}`, node);

  function find(from: Node, key: string, name: string): Node[] {
    const all = named.get(path.basename(name).toLowerCase()) ?? named.get(`#${name}`) ?? [];
    const siblings = all.filter(({ parent }) => parent === from.parent);
    const found = all.length > 1 && key === "depends_on" && siblings.length > 0 ? siblings : all;
    if (found.length === 1) return found;
    const cause =
      found.length === 0
        ? "no plan in this folder has that number, slug or file name"
        : `that could be ${found.map(({ id }) => id).join(" or ")}`;
    const line = readFrontMatter(from.markdown).lines.find(({ text }) => text.toLowerCase().startsWith(key))?.number;
    notes.refuse({ file: from.markdown.file, line }, `${key} names "${name}", but ${cause}. Give its file name.`);
    return [];
  }
  const links = (node: Node, key: string): Node[] =>
    readIds(node.front[key])
      .filter((name) => !isNothing(name))
      .flatMap((name) => find(node, key, name));

  for (const node of nodes) for (const child of links(node, "children")) child.parent = node;
  for (const node of nodes) node.parent ??= links(node, "parent")[0];
  for (const node of nodes) node.parent?.children.push(node);
  const leaves = nodes.filter((node) => node.children.length === 0 && readIds(node.front.children).every(isNothing));
  const under = new Map<Node, Node[]>(nodes.map((node) => [node, []]));
  for (const leaf of leaves) for (const node of listAncestors(leaf)) under.get(node)?.push(leaf);
  for (const node of nodes.filter((one) => one.parent && listAncestors(one).at(-1)?.parent === one)) {
    notes.refuse({ file: node.markdown.file }, "this plan is among its own descendants. Mend `children` or `parent`.");
  }
  const isDropped = (leaf: Node): boolean => listAncestors(leaf).some(readDroppedReason);
  const dependencies = new Map(nodes.map((node) => [node, isDropped(node) ? [] : links(node, "depends_on")]));
  for (const node of nodes.filter((one) => !isDropped(one))) {
    reportUnreadKeys(node.markdown, node.front, notes);
    if (node.children.length > 0 && readItemState(toText(node.front.exec_status)) !== "done")
      reportParent(node.markdown, notes);
  }

  const items = leaves.map((leaf): Item => {
    const line = listAncestors(leaf);
    const needs = line
      .flatMap((node) => dependencies.get(node) ?? [])
      .flatMap((node) => {
        const all = under.get(node) ?? [];
        // A branch does not wait for its dropped leaves, unless all of its leaves were dropped.
        return (all.every(isDropped) ? all : all.filter((one) => !isDropped(one))).map(({ id }) => id);
      });
    const dropper = line.find(readDroppedReason);
    const item = buildItem(leaf, line.slice(1), notes);
    const reason =
      dropper &&
      (dropper === leaf ? readDroppedReason(leaf) : `${dropper.id} is dropped: ${readDroppedReason(dropper)}`);
    return {
      ...item,
      dropped: reason ?? item.dropped,
      needs: line.some(({ front }) => "depends_on" in front) ? needs : undefined,
      aliases: leaf.names,
      parents: line.slice(1).flatMap(({ names }) => names),
    };
  });
  return { items };
}

function buildItem(leaf: Node, ancestors: readonly Node[], notes: Notes): Item {
  const { markdown, id, front } = leaf;
  const { file } = markdown;
  const { body, amended, last } = takeMarks(markdown, markdown.lines, notes);
  const [steps, criteria] = [findPart(body, "steps"), findPart(body, "criteria")];
  const state = readStatusField(toText(front.exec_status), { id, file }, notes);
  if (steps.length === 0 && !state.done)
    notes.warn({ file }, `${id} is a leaf with no "Task Breakdown" section. Its agent gets the whole file.`);
  const history = body.findIndex(isRevisionHeading);
  const revisions = new Set(history < 0 ? [] : body.slice(history, history + 1 + sliceSection(body, history).length));
  const above = ancestors.map((node) => path.basename(node.markdown.file));
  const title = toText(front.title) || findTitle(markdown) || id;
  return {
    id,
    title,
    file,
    line: 1,
    text:
      sliceSource(
        markdown,
        body.filter((line) => !revisions.has(line)),
      ) + (above.length > 0 ? `\n\nIt is part of ${above.join(", then of ")}.` : ""),
    substance: sliceSource(markdown, steps.length > 0 ? [...steps, ...criteria] : body),
    ...state,
    fields: {
      files: readDeclaredFiles(id, listEntries(findPart(body, "files")), notes),
      gate: joinCommands(selectUsableChecks(id, readChecksInField(sliceSource(markdown, criteria)), notes)),
      acceptance: listEntries(criteria),
      human_gate: countHumanStops(sliceSource(markdown, steps)) > 0 || findStop(body) !== undefined || undefined,
    },
    amended,
    write(progress) {
      const { status, run, date } = progress;
      const now = STATUSES[status];
      const runs = toTexts(front.exec_runs);
      const moved = now !== undefined && (now !== front.exec_status || !runs.includes(run));
      const fields = Object.keys(progress.amended);
      const changes = [
        ...(moved ? [`exec_status is ${now}`] : []),
        ...(fields.length > 0 ? [`amended ${fields.join(", ")}`] : []),
      ];
      const anchor =
        last ?? body.find(({ level }) => level === 1) ?? body.findLast(({ kind }) => kind === "front") ?? body[0];
      if (changes.length === 0 || !anchor) return [];
      return [
        ...leaf.set({ ...(moved && { exec_status: now, exec_runs: [...new Set([...runs, run])] }), updated: date }),
        ...insertBelow(anchor, formatAmendment(progress)),
        ...addRevisionEntry(markdown, true)(new Set(), changes, progress),
      ];
    },
  };
}
