import { expect, test } from "vitest";
import type { Plan } from "../../../src/model/task.js";
import { comparePlans } from "../../../src/state/amendment.js";
import { runStarted } from "../../support/given.js";

const planOf = (task) => runStarted([{ id: "a", ...task }]).data.plan as Plan;

test.each([
  [{}, { objective: "Do it.", files: ["a.js"], acceptance: ["Works."], title: "A title" }, "ENRICHED"],
  [{ objective: "Port: TBD" }, { objective: "Port: 80" }, "ENRICHED"],
  [{ acceptance: ["Works.", "TBD"] }, { acceptance: ["Works.", "Is quick."] }, "ENRICHED"],
  [{ acceptance: ["Works."] }, { acceptance: ["Works.", "Is quick."] }, "MODIFIED"],
  [{}, { objective: "Do it.", gate: "other" }, "MODIFIED"],
  [{}, { changes_tests: true }, "MODIFIED"],
  [{}, { needs: ["b"] }, "MODIFIED"],
  [{ files: ["a.js"] }, {}, "MODIFIED"],
  [{}, { objective: undefined, items: [{ id: "a", title: "a", done: true }] }, undefined],
])("from %j to %j: %s", (was, now, kind) => {
  expect(comparePlans(planOf(was), planOf(now)).changes[0]?.kind).toBe(kind);
});
