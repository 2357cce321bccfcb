// Tells a person that the config is no longer the one that a run has stored and goes by.
import { listSome } from "../../src/base/text/clip.js";
import type { Settings } from "../../src/model/settings.js";
import type { Plan } from "../../src/model/task.js";
import { formatCommand } from "../../src/projections/next-steps.js";
import type { RunState } from "../../src/state/state.js";
import { type Rereading, rereadInputs } from "./reread.js";

/** A resumed run reads the limits again anyway, and the rest are not the config's to set. */
const NOT_COMPARED = new Set(["budget", "max_wait", "file", "hidden", "unsandboxed", "guarded"]);

/** Returns all that the config decides, under the config's own keys. */
function listConfigured({ rulebook, ...settings }: Settings, plan: Plan): Record<string, unknown> {
  const { setup, validation, tasks } = plan;
  const policies = rulebook.policies.map(({ blob }) => blob);
  const defaults = tasks.map((task) => ({ ...task, omitted: undefined, items: undefined }));
  return { ...settings, ...rulebook, policies, setup, validation, "the tasks' defaults": defaults };
}

/** Writes a value so that the order of its keys, and keys without a value, make no difference. */
function toCanonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) => {
    if (typeof part !== "object" || part === null || Array.isArray(part)) return part;
    return Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** Returns a warning if `resume --reload` would change how the run goes on. */
export async function warnOfChangedConfig(state: RunState, place: Rereading): Promise<string | undefined> {
  const reload = `${formatCommand(state, "resume")} --reload`;
  const inputs = await rereadInputs(state, place).catch(() => undefined);
  if (!inputs)
    return `warning: the run keeps the config that it stored. Today's has a problem, which this shows: ${reload}`;

  const stored = listConfigured(state.settings, state.written);
  const current = listConfigured(inputs.settings, inputs.plan);
  const changed = Object.keys({ ...stored, ...current }).filter(
    (key) => !NOT_COMPARED.has(key) && toCanonicalJson(stored[key]) !== toCanonicalJson(current[key]),
  );
  if (changed.length === 0) return undefined;
  return `warning: the config has changed (${listSome(changed)}), but the run keeps the one that it stored. To use the new one: ${reload}`;
}
