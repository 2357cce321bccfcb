import fc from "fast-check";
import { expect, test } from "vitest";
import { assignLanes, buildAxis } from "../../../../services/ui/page/lanes.js";
import { layOutTasks } from "../../../../services/ui/page/layout.js";

const plans = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 200, size: "max" })
  .map((rows) =>
    rows.map((picks, index) => ({
      key: `t${index}`,
      needs: index ? [...new Set(picks.map((pick) => `t${pick % index}`))] : [],
    })),
  );

test("no two tasks overlap, and each comes after what it needs", () => {
  const holds = fc.property(plans, (tasks) => {
    const { places, box, edges } = layOutTasks(tasks, 900);
    const all = [...places.values()];
    const apart = (a, b) => a === b || Math.abs(a.x - b.x) >= box.width || Math.abs(a.y - b.y) >= box.height;
    const before = (a, b) => (edges.length > 0 || a.y === b.y ? a.x < b.x : a.y < b.y);
    expect(all).toHaveLength(tasks.length);
    expect(all.every((a) => all.every((b) => apart(a, b)))).toBe(true);
    expect(tasks.every(({ key, needs }) => needs.every((need) => before(places.get(need), places.get(key))))).toBe(
      true,
    );
  });
  fc.assert(holds, { seed: 1, numRuns: 12 });
});

test("an arrow that others imply is not drawn", () => {
  const tasks = [
    { key: "a", needs: [] },
    { key: "b", needs: ["a"] },
    { key: "constructor", needs: ["a", "b"] },
  ];
  expect(layOutTasks(tasks, 900).edges.map(({ from, to }) => `${from} ${to}`)).toEqual(["a b", "b constructor"]);
});

const span = (worker, start, end) => ({ worker, start, end, phase: "executing", from: 1 });

test("a worker has a row for each job that it had at once", () => {
  const { lanes } = assignLanes([span("w", 0, 5), span("w", 2, 9), span("w", 5, 7), span("v", 0, 1)]);
  expect(lanes).toEqual([
    { worker: "v", first: 0, rows: 1 },
    { worker: "w", first: 1, rows: 2 },
  ]);
});

test("a night's wait takes little of the axis", () => {
  const [minute, night] = [60_000, 36_000_000];
  const { toPosition } = buildAxis(
    [span("w", 0, minute), span("people", minute, night), span("w", night, night + minute)],
    0,
    night + minute,
  );
  expect(toPosition(night) - toPosition(minute)).toBeLessThan(0.1);
  expect([toPosition(0), toPosition(night + minute)]).toEqual([0, 1]);
});
