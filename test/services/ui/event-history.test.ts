import fs from "node:fs";
import { expect, test } from "vitest";
import { foldEvents } from "../../../services/log/read.js";
import { locateRunFiles } from "../../../services/log/store.js";
import { EventHistory } from "../../../services/ui/event-history.js";
import { logOf, longRun } from "../../support/long-run.js";
import { World } from "../../support/world.js";

test("winding to an event gives the state that a replay gives, also after a write in two halves (I2)", () => {
  const [files, log] = [locateRunFiles(new World().out, "r1"), logOf(longRun(40))];
  fs.writeFileSync(files.log, log.slice(0, log.length / 2));
  const history = new EventHistory(files).catchUp();
  fs.appendFileSync(files.log, log.slice(log.length / 2));
  const { events } = history.catchUp();
  expect(events).toHaveLength(log.split("\n").length - 1);
  for (const seq of [1, 2, 128, 129, 130, 257, events.length - 1, events.length]) {
    expect(history.getStateAt(seq)).toEqual(foldEvents(events.slice(0, seq)));
  }
});
