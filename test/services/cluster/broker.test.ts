import { setImmediate as settled } from "node:timers/promises";
import { expect, test } from "vitest";
import { LocalBus } from "../../../services/bus/local.js";
import { Broker } from "../../../services/cluster/broker.js";
import { VERSION } from "../../../services/system/version.js";

/** A broker whose timers never fire, so nothing here can be the result of polling. */
function world() {
  const bus = new LocalBus();
  const clock = { time: 0, now: () => clock.time, after: () => () => {} };
  const [taken, halted] = [[], []];
  const broker = new Broker({ bus, clock, onHeld() {}, onUnservable: (_, reason) => halted.push(reason) });
  function worker(name, { slots = 1, lacks = undefined, draining = false, release = VERSION } = {}) {
    const jobs = [];
    const announce = () =>
      bus
        .request("presence.executor", { name, release, host: "here", pid: 1, slots, draining, jobs }, 1000)
        .then(() => settled());
    bus.serve(`work.executor.${name}`, (job: never) => {
      const { run, id, kind, task } = job as { run: string; id: number; kind: string; task: { agent: string } };
      if (task.agent === lacks) return { accepted: false, worker: name, lacks };
      jobs.push({ run, id, kind });
      taken.push(`${name} ${run}/${id}`);
      return { accepted: true, worker: name };
    });
    return { announce, finish: () => jobs.shift() && announce() };
  }
  function offer(run, ids, agent = "mine") {
    for (const id of ids) void broker.request("work.executor", { run, id, kind: "phase", task: { agent } }, 2000);
    return settled();
  }
  return { clock, taken, halted, worker, offer };
}

test("a freed worker gets a waiting job at once, and the runs take turns whoever asked first", async () => {
  const { taken, worker, offer } = world();
  await offer("big", [1, 2, 3, 4]);
  await offer("small", [8, 9]);
  const only = worker("w");
  await only.announce();
  for (let round = 0; round < 5; round++) await only.finish();
  expect(taken).toEqual(["w big/1", "w small/8", "w big/2", "w small/9", "w big/3", "w big/4"]);
});

test("a run with long jobs does not come to hold more workers than another", async () => {
  const { taken, worker, offer } = world();
  await offer("slow", [1, 2, 3]);
  await offer("quick", [7, 8, 9]);
  const [one, two] = [worker("one"), worker("two")];
  await one.announce();
  await two.announce();
  await two.finish();
  await two.finish();
  expect(taken).toEqual(["one slow/1", "two quick/7", "two quick/8", "two quick/9"]);
});

test("jobs go to the emptiest worker, never past its slots, and never to one that drains or is of another release", async () => {
  const { taken, worker, offer } = world();
  for (const one of [worker("one"), worker("two", { slots: 2 }), worker("gone", { slots: 9, draining: true })])
    await one.announce();
  await worker("old", { slots: 9, release: "0.0.1" }).announce();
  await offer("r", [1, 2, 3, 4]);
  expect(taken.toSorted()).toEqual(["one r/2", "two r/1", "two r/3"]);
});

test("a job that no worker can do holds up no other, and halts its run after half a minute", async () => {
  const { clock, taken, halted, worker, offer } = world();
  const only = worker("w", { slots: 2, lacks: "claude" });
  await offer("r", [1], "claude");
  await offer("r", [2]);
  await only.announce();
  expect([taken, halted]).toEqual([["w r/2"], []]);
  clock.time = 30_000;
  await only.announce();
  expect(halted).toEqual([expect.stringContaining("No executor of the cluster has claude")]);
});
