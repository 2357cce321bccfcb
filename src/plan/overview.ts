// Writes a plan as text for a terminal: its waves, each task's scope and gate, and what was assumed.
import { formatCount, listSome } from "../base/text/clip.js";
import { toOneLine } from "../base/text/escape.js";
import type { Plan, Task } from "../model/task.js";
import { groupIntoWaves } from "./graph.js";

const OMISSIONS = { done: "Done already", dropped: "Dropped", only: "Outside --only" };

function formatTask(task: Task, runs: ReadonlyMap<string, Task>): string {
  const open = task.items.filter(({ done }) => !done).map(({ id }) => id);
  const unscoped = task.mode === "direct" ? "any path" : "the paths of its approved proposal";
  const rows = {
    items: task.items.length > 1 && listSome(open, 20),
    needs: listSome(task.needs.filter((id) => runs.has(id))),
    scope: task.files ? listSome(task.files, 12) || "no path" : unscoped,
    run: task.run,
    gate: task.gate || "none",
    waits: task.human_gate && "for a person",
  };
  const details = Object.entries(rows).flatMap(([label, text]) =>
    text ? `    ${label.padEnd(5)}  ${toOneLine(text)}` : [],
  );
  return [`  ${toOneLine(task.id)}: ${toOneLine(task.title)}`, ...details].join("\n");
}

export function formatPlanOverview({ name, tasks, assumptions, assumed, validation }: Plan, format: string): string {
  const runs = new Map(tasks.filter(({ omitted }) => omitted === undefined).map((task) => [task.id, task]));
  const position = new Map(tasks.map(({ id }, at) => [id, at]));
  const waves = groupIntoWaves([...runs.values()]).map((wave, index) => {
    const members = wave
      .toSorted((a, b) => (position.get(a) ?? 0) - (position.get(b) ?? 0))
      .flatMap((id) => runs.get(id) ?? []);
    return [`Wave ${index + 1}`, ...members.map((task) => formatTask(task, runs))].join("\n");
  });
  const omissions = Object.entries(OMISSIONS).flatMap(([reason, heading]) => {
    const ids = tasks.filter(({ omitted }) => omitted === reason).map(({ id }) => id);
    return ids.length > 0 ? `${heading}: ${toOneLine(listSome(ids, 20))}` : [];
  });
  const list = (heading: string, entries: readonly string[] = []): string =>
    entries.length > 0 ? [heading, ...entries.map((entry) => `  - ${toOneLine(entry)}`)].join("\n") : "";
  const toRun = runs.size < tasks.length ? `, ${runs.size} to run` : "";
  return [
    `${toOneLine(name)}: ${formatCount(tasks.length, "task")}${toRun}, ${format} format`,
    ...waves,
    omissions.join("\n"),
    list("Final validation", validation),
    list("Assumptions", [...assumptions, ...assumed]),
  ]
    .filter(Boolean)
    .join("\n\n");
}
