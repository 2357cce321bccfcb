// Lists the tests that a change adds, changes and loses, for people to read. No verdict depends on the list.
import { toOneLine } from "../base/text/escape.js";
import type { TestCase } from "../languages/test-file.js";
import type { TestEdit } from "../model/test-edits.js";
import type { ChangeAnalysis } from "./analysis.js";
import type { TestChange } from "./compare/tests.js";

const MOST_EDITS = 100;
const MOST_CHARS = 200;

function buildEdit(kind: TestEdit["kind"], { name, path, line }: TestCase): TestEdit {
  return { kind, name: toOneLine(name, MOST_CHARS), path, line };
}

function describeChange({ old, now, assertions }: TestChange): TestEdit {
  if (!now) return buildEdit("lost", old);
  const edit = buildEdit("changed", now);
  if (now.skipped && !old.skipped) return { ...edit, was: "run", now: "skipped" };
  const first = assertions.find(({ difference }) => difference !== undefined);
  if (!first) return edit;
  const [was, is = "gone"] = [first.old, first.now].map((one) => one && toOneLine(one.node.text, MOST_CHARS));
  return { ...edit, was, now: is };
}

/** The list is cut to a limit, so the added tests come last. */
export function listTestEdits({ changes, fresh }: Pick<ChangeAnalysis, "changes" | "fresh">): TestEdit[] {
  const successors = new Set(changes.map(({ now }) => now));
  const added = fresh.filter((test) => test.kind !== "helper" && !successors.has(test));
  const edited = changes.filter(({ old }) => old.kind !== "helper");
  return [...edited.map(describeChange), ...added.map((test) => buildEdit("added", test))].slice(0, MOST_EDITS);
}
