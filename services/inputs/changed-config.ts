// Tells a person that the config is no longer the one that a run has stored and goes by.
import { listSome } from "../../src/base/text/clip.js";
import type { Settings } from "../../src/model/settings.js";
import type { Plan } from "../../src/model/task.js";
import { formatCommand } from "../../src/projections/next-steps.js";
import type { RunState } from "../../src/state/state.js";
import { FileBlobs } from "../log/file-blobs.js";
import { type Rereading, rereadInputs } from "./reread.js";

/** A resumed run reads the limits again anyway, and the rest are not the config's to set. */
const NOT_COMPARED = new Set(["budget", "max_wait", "file", "hidden", "unsandboxed", "guarded"]);

/** Returns all that the config decides, under the config's own keys. */
function listConfigured(
  { rulebook, ...settings }: Settings,
  plan: Plan,
  bundles: readonly string[],
): Record<string, unknown> {
  const { setup, validation, known_failures, tasks } = plan;
  // A bundle's comments name the folder that countersign is installed in.
  const policies = bundles.map((code) => code.split("\n").filter((line) => !line.startsWith("//")));
  const defaults = tasks.map((task) => ({ ...task, omitted: undefined, items: undefined }));
  return { ...settings, ...rulebook, policies, setup, validation, known_failures, "the tasks' defaults": defaults };
}

/** Writes a value so that the order of its keys, and keys without a value, make no difference. */
function toCanonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) => {
    if (typeof part !== "object" || part === null || Array.isArray(part)) return part;
    return Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

function readStoredBundles({ settings }: RunState, { files }: Rereading): Promise<string[]> {
  const blobs = new FileBlobs(files.blobs);
  const names = settings.rulebook.policies.flatMap(({ blob }) => blob ?? []);
  // A missing blob is reported when the policy is needed.
  return Promise.all(names.map((name) => blobs.get(name).then(String, () => "")));
}

/** Returns a warning if `resume --reload` would change how the run goes on. */
export async function warnOfChangedConfig(state: RunState, place: Rereading): Promise<string | undefined> {
  const reload = `${formatCommand(state, "resume")} --reload`;
  const inputs = await rereadInputs(state, place).catch(() => undefined);
  if (!inputs)
    return `warning: the run keeps the config that it stored. Today's has a problem, which this shows: ${reload}`;

  const stored = listConfigured(state.settings, state.written, await readStoredBundles(state, place));
  const current = listConfigured(inputs.settings, inputs.plan, inputs.bundles);
  const changed = Object.keys({ ...stored, ...current }).filter(
    (key) => !NOT_COMPARED.has(key) && toCanonicalJson(stored[key]) !== toCanonicalJson(current[key]),
  );
  if (changed.length === 0) return undefined;
  return `warning: the config has changed (${listSome(changed)}), but the run keeps the one that it stored. To use the new one: ${reload}`;
}
