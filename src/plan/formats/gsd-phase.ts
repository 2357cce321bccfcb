// Reads the folder of a GSD phase.
import path from "node:path";
import type { Notes, ParsedPlan, PlanLocation } from "../import/item.js";
import { scanMarkdown } from "../markdown/lines.js";
import { type GsdPlan, readGsdPlan } from "./gsd.js";
import { type PlanFolder, defineReader } from "./reader.js";

export const gsdPhaseReader = defineReader("folder", {
  format: "gsd",
  // A folder that no other format claims is taken for a phase.
  rank: () => 10,
  read: readGsdPhase,
});

/** Each plan of a phase waits for the plans that it depends on, and for the waves before its own. */
function readGsdPhase(folder: PlanFolder, notes: Notes, location: PlanLocation): ParsedPlan {
  const files = Object.entries(folder.files).map(([name, text]) => scanMarkdown(path.join(folder.path, name), text));
  const all = files.map((markdown) => readGsdPlan(markdown, true, location, notes));
  for (const [at, { items }] of all.entries()) {
    if (items.length === 0)
      notes.warn({ file: files[at]?.file ?? "" }, "this plan has no `<task>` element, so nothing of it runs.");
  }
  const plans = all.filter(({ items }) => items.length > 0).toSorted((a, b) => (a.wave ?? 0) - (b.wave ?? 0));
  const plain = (name: string): string => (name.match(/\d+/g) ?? [name]).map(Number).join("-");
  const byName = new Map(
    plans.flatMap((plan) => [plain(plan.name), plain(plan.name).split("-").at(-1)].map((key) => [key, plan] as const)),
  );
  let [earlier, current]: [GsdPlan[], GsdPlan[]] = [[], []];
  const awaited = new Map<GsdPlan, string[]>();
  for (const plan of plans) {
    const silent = plan.wave === undefined && plan.dependsOn === undefined;
    if (silent || plan.wave !== current[0]?.wave) [earlier, current] = [current, []];
    current.push(plan);
    const named = (plan.dependsOn ?? []).flatMap((name) => {
      const found = byName.get(plain(name));
      if (!found) notes.assume(`${plan.name} depends on ${name}, outside this folder, which is taken as done`);
      return found ?? [];
    });
    // A task cannot wait for a plan that is done, so it waits for the open work that came before that plan.
    const before = [...named, ...earlier.slice(-16)].flatMap(
      (other) => other.items.findLast(({ done }) => !done)?.id ?? awaited.get(other) ?? [],
    );
    let needs = [...new Set(before)];
    awaited.set(plan, needs);
    for (const item of plan.items) {
      item.needs = needs;
      if (!item.done) needs = [item.id];
    }
  }
  return { items: plans.flatMap(({ items }) => items) };
}
