import { expect, test } from "vitest";
import { setAwakeTimeout } from "../../services/process/awake-timeout.js";
import { takeSlot } from "../../services/process/slots.js";

test("a slot is given out once until it is released", () => {
  const [first, second] = [takeSlot(5000), takeSlot(5000)];
  first.release();
  const third = takeSlot(5000);
  for (const slot of [second, third]) slot.release();
  expect([first, second, third].map(({ number }) => number)).toEqual([5000, 5001, 5000]);
});

test("a busy process is not taken for a sleeping one, so its timeouts still end (I11)", async () => {
  let ended = false;
  setAwakeTimeout(100, () => (ended = true));
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  while (performance.now() - start < 1200 || process.cpuUsage(cpu).user < 200_000);
  await new Promise((resolve) => setTimeout(resolve, 1));
  await new Promise(setImmediate);
  expect(ended).toBe(true);
});
