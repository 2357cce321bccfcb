import { listSome } from "../base/text/clip.js";
import { suggest } from "../base/text/suggest.js";
import { type Document, createProblem } from "../documents/document.js";
import type { Problem } from "../documents/problems.js";
import type { Task } from "../model/task.js";
import { findCycles } from "./graph.js";

/** Suggestions compare against every id, so only the first few unknown needs get one. */
const MOST_SUGGESTIONS = 50;

/** Reports duplicate ids, unknown needs and cycles. */
export function checkStructure(tasks: readonly Task[], document: Document): Problem[] {
  const problems: Problem[] = [];
  const positions = new Map<string, number>();
  for (const [index, { id }] of tasks.entries()) {
    const message = `two tasks have the id "${id}". Give each its own.`;
    if (positions.has(id)) problems.push(createProblem(document, ["tasks", index, "id"], message));
    else positions.set(id, index);
  }
  const unique = problems.length === 0;
  for (const [index, { id, needs }] of tasks.entries()) {
    for (const need of needs.filter((name) => !positions.has(name))) {
      const others = problems.length < MOST_SUGGESTIONS ? [...positions.keys()].filter((name) => name !== id) : [];
      const cure =
        others.length > 0 ? `${suggest(need, others)} Or add that task.` : "Add that task, or remove the need.";
      const message = `task "${id}" needs "${need}", which this plan does not define. ${cure}`;
      problems.push(createProblem(document, ["tasks", index, "needs"], message));
    }
  }
  for (const cycle of unique ? findCycles(tasks) : []) {
    const [first = ""] = cycle;
    const circle = cycle.length > 20 ? listSome(cycle) : [...cycle, first].join(" → ");
    const message = `these tasks need each other in a circle: ${circle}. Remove one of the needs.`;
    problems.push(createProblem(document, ["tasks", positions.get(first) ?? 0, "needs"], message));
  }
  return problems;
}
