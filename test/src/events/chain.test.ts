import fc from "fast-check";
import { expect, test } from "vitest";
import { NO_EVENTS, seal, unseal } from "../../../src/events/chain.js";

const halted = (reason) => ({ type: "run.halted", data: { reason } });

test("any text survives the log, and any changed character is noticed", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.nat(), (reason, place) => {
      const [{ event, line }] = seal("r1", NO_EVENTS, [halted(reason)], 0);
      expect(unseal(line, NO_EVENTS)).toEqual(event);
      const at = place % line.length;
      const changed = line.slice(0, at) + (line[at] === "x" ? "y" : "x") + line.slice(at + 1);
      expect(() => unseal(changed, NO_EVENTS)).toThrow(/damaged at event 1/);
    }),
    { seed: 1 },
  );
});

test("a missing event is named", () => {
  const [, second] = seal("r1", NO_EVENTS, [halted("a"), halted("b")], 0);
  expect(() => unseal(second.line, NO_EVENTS)).toThrow(/event 2 stands in its place/);
});

test("a newer format is refused as such", () => {
  expect(() => unseal('{"v":2}', NO_EVENTS)).toThrow(/newer countersign/);
});
