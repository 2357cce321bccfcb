import { expect, test } from "vitest";
import { generateTransitions } from "../../../services/log/transitions.js";
import { findCriticalPath, sumWorkedMs } from "../../../src/projections/spans.js";
import { Timeline } from "../../../src/projections/timeline.js";
import { given, objectId } from "../../support/given.js";

function spansOf(history) {
  const timeline = new Timeline();
  for (const transition of generateTransitions(history.sealed.map(({ event }) => event))) timeline.add(transition);
  return timeline.spans;
}

function at(history, now, input, ms = now) {
  history.now = now;
  history.when({ ...input, ms });
}

function lands(history, id, now, tree) {
  at(history, now, history.passes(id));
  at(history, now + 10, history.gated(id, tree - 1, tree));
  at(history, now + 11, history.reply(id, { kind: "landed", commit: objectId(tree) }));
}

test("the critical path runs through the need that ended last", () => {
  const history = given(
    [{ id: "quick" }, { id: "slow" }, { id: "last", needs: ["slow", "quick"] }].map((task) => ({
      ...task,
      mode: "direct",
    })),
  );
  lands(history, "quick", 100, 2);
  lands(history, "slow", 500, 3);
  const spans = spansOf(history);
  expect(findCriticalPath(spans, Infinity).map(({ task, phase, start }) => `${task} ${phase} ${start}`)).toEqual([
    "slow executing 0",
    "slow validating 500",
    "slow landing 510",
    "last executing 511",
  ]);
  expect(sumWorkedMs(spans).get("quick")).toBe(111);
});

test("it runs through the task that freed a slot, and a job begins when its worker began", () => {
  const history = given(
    [{ id: "a" }, { id: "b" }].map((task) => ({ ...task, mode: "direct" })),
    { concurrency: 1 },
  );
  lands(history, "a", 100, 2);
  at(history, 900, history.passes("b"), 200);
  const path = findCriticalPath(spansOf(history), Infinity);
  expect(path.map(({ task }) => task).join("")).toBe("aaabb");
  expect(path[3]).toMatchObject({ worker: "w", start: 700, end: 900 });
});

test("the hours between a crash and the resume are not work", () => {
  const history = given([{ id: "a", mode: "direct" }]);
  at(history, 9e6, { type: "resume" });
  at(history, 9e6, { type: "stopped", job: history.task("a").job, reason: "interrupted" });
  lands(history, "a", 9e6 + 100, 2);
  expect(sumWorkedMs(spansOf(history)).get("a")).toBe(111);
});
