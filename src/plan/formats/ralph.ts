// Reads Ralph's prd.json, whose stories run in the order of their priority.
import type { Document } from "../../documents/document.js";
import { joinCommands, looksLikeCommand } from "../import/commands.js";
import { readItemState } from "../import/files-and-status.js";
import { selectUsableChecks } from "../import/gates.js";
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

export const ralphReader = defineReader("document", {
  format: "ralph",
  help: ["Ralph", "JSON with `userStories`"],
  rank: (document) => (findStories(document.value) ? 70 : 0),
  read: readRalph,
});

const NEEDS = ["depends_on", "dependencies", "blocked_by"];
const ACCEPTANCE = ["acceptance_criteria", "acceptance", "criteria"];
const RANKS = ["critical", "high", "medium", "low"];

/** The path of the list of stories. */
function findStories(value: unknown): string[] | undefined {
  const passing = (list: unknown): boolean => Array.isArray(list) && list.some((story) => findKey(story, "passes"));
  if (Array.isArray(value)) return passing(value) ? [] : undefined;
  const key =
    findKey(value, "user_stories", "stories") ??
    ["tasks", "features", "items"]
      .map((name) => findKey(value, name))
      .find((name) => name && passing(findValue(value, name)));
  return key === undefined ? undefined : [key];
}

function readPriority(row: Row): number {
  const priority = toText(row.take("priority")).toLowerCase();
  return Number(
    /\d+(?:\.\d+)?/.exec(priority)?.[0] ?? (RANKS.includes(priority) ? RANKS.indexOf(priority) : Number.MAX_VALUE),
  );
}

function readRalph(document: Document, notes: Notes): ParsedPlan {
  const path = findStories(document.value) ?? [];
  const [key] = path;
  const plan = document.value;
  const rows = readRows(document, path, key === undefined ? plan : findValue(plan, key), notes);
  reportOtherLists(document, key ?? "", notes);
  const ranked = rows
    .map((row) => ({ rank: readPriority(row), item: buildItem(row, notes) }))
    .toSorted((a, b) => a.rank - b.rank);
  if (ranked.some(({ item }, at) => item.id !== rows[at]?.place.id))
    notes.assume("The stories are in the order of their priority");

  // Ralph does one story at a time, so empty dependency lists do not mean that the stories may run in parallel.
  if (ranked.every(({ item }) => !item.needs?.length)) for (const { item } of ranked) item.needs = undefined;
  else notes.assume("A story that lists its dependencies waits for those alone");

  const gates = toTexts(findValue(plan, "quality_gates"));
  const commands = gates.filter((gate) => looksLikeCommand(gate, false));
  const gate = joinCommands(
    selectUsableChecks(
      "qualityGates",
      commands.map((command) => ({ command, expected: "unsaid", declared: true })),
      notes,
    ),
  );
  const sentences = gates.filter((one) => !looksLikeCommand(one, false));
  if (gate !== undefined) notes.assume("The commands among qualityGates are the default gate");
  if (sentences.length > 0) notes.assume("The sentences among qualityGates are decisions, and no gate");
  const about = toText(findValue(plan, "description", "summary", "overview"));
  const decisions = [
    ...(about ? [`What the plan is for: ${about}`] : []),
    ...sentences,
    ...toTexts(findValue(plan, "rules", "constraints")),
  ];
  return {
    items: ranked.map(({ item }) => item),
    plan: { decisions, defaults: gate === undefined ? undefined : { gate } },
  };
}

function buildItem(row: Row, notes: Notes): Item {
  const [passes, status] = [toText(row.take("passes")), toText(row.take("status"))];
  const passed = /^(?:true|yes|1)$/i.test(passes);
  const description = toText(row.take("description"));
  const title = toText(row.take("title", "name")) || (description.split("\n")[0] ?? "");
  const needs = row.has(...NEEDS) ? readIds(row.take(...NEEDS)) : undefined;
  const acceptance = toTexts(row.take(...ACCEPTANCE));
  const item = row.describe(title, [description, ...row.rest()], notes);
  if (passes !== "" && !passed && !/^(?:false|no|0)$/i.test(passes))
    notes.warn(row.place, `passes is "${passes}" in ${row.place.id}, so it counts as open. Write true or false.`);
  if (passes !== "" && !passed && item.done)
    notes.warn(
      row.place,
      `${row.place.id} has the status ${status} but does not pass. It counts as done; remove the status to run it.`,
    );
  return {
    ...item,
    done: passed || item.done,
    needs,
    fields: { acceptance },
    write({ status: now, amended }) {
      const marks = {
        ...((row.has("passes") || !row.has("status")) && { passes: true }),
        ...(row.has("status") && readItemState(status) !== "done" && { status: "done" }),
      };
      return row.write(now === "done" ? marks : {}, amended, {
        acceptance: ACCEPTANCE,
        needs: NEEDS,
        title: ["title"],
      });
    },
  };
}
