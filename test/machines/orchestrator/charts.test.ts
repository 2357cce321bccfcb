import { describe, expect, test } from "vitest";
import { getShortestPaths } from "xstate/graph";
import { landingChart, landingMachine } from "../../../machines/orchestrator/landing.js";
import { runChart, runMachine } from "../../../machines/orchestrator/run.js";
import { taskChart, taskMachine } from "../../../machines/orchestrator/task.js";
import { eventData } from "../../../src/events/schema.js";

/** Every signal that some transition tells apart. */
function signalsOf(machine) {
  const transitions = Object.values(machine.states).flatMap((state) => [...state["transitions"].values()].flat());
  return transitions.map(({ eventType, guard }) => ({ type: eventType, outcome: guard?.params }));
}

describe.each([
  ["task", taskMachine, taskChart],
  ["run", runMachine, runChart],
  ["landing", landingMachine, landingChart],
])("the %s machine", (_, machine, chart) => {
  test("hears only events that the log can hold", () => {
    expect(Object.keys(eventData)).toEqual(expect.arrayContaining(machine.events));
  });

  test("can reach every state, and its chart takes the same way", () => {
    const paths = getShortestPaths(machine, { events: signalsOf(machine) });
    expect(paths.map(({ state }) => state.value).sort()).toEqual(Object.keys(machine.states).sort());
    for (const { state, steps } of paths) {
      const drafts = steps.slice(1).map(({ event }) => ({ type: event.type, data: { next: event.outcome } }));
      expect(drafts.reduce((phase, draft) => chart.next(phase, draft), chart.initial)).toBe(state.value);
    }
  });
});

test("a task cannot land without a verdict (I5)", () => {
  const landed = { type: "task.landed", data: {} };
  expect(Object.keys(taskMachine.states).filter((phase) => taskChart.next(phase, landed))).toEqual(["landing"]);
});

test("every type of event but run.started is in a chart", () => {
  const charted = [taskMachine, runMachine, landingMachine].flatMap(({ events }) => events);
  expect(Object.keys(eventData).filter((type) => !charted.includes(type))).toEqual(["run.started"]);
});

test.each([
  ["task", taskMachine, taskChart],
  ["run", runMachine, runChart],
])("an event at the root of the %s machine may follow in every state, and keeps it", (_, machine, chart) => {
  const types = [...machine.root.transitions.keys()];
  const phases = Object.keys(machine.states);
  expect(types).not.toEqual([]);
  for (const type of types) expect(phases.map((phase) => chart.next(phase, { type, data: {} }))).toEqual(phases);
});
