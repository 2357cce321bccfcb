// Adds countersign's hook to an agent's settings, or takes it out. The rest of the text stays as it is.
import { applyEdits, modify, parse } from "jsonc-parser";
import { isRecord } from "./document.js";
import { parseJson } from "./json.js";
import { refuse } from "./problems.js";

/** The commands that run for one event. All three agents keep a list of these under `hooks.EVENT`. */
interface HookGroup {
  hooks?: unknown;
}

const isOwnHook = (hook: unknown): boolean =>
  isRecord(hook) && typeof hook.command === "string" && /\bcountersign(\.js)?['"]? hook \w/.test(hook.command);

function removeOwnHooks(groups: readonly HookGroup[]): HookGroup[] {
  return groups.flatMap((group) => {
    if (!Array.isArray(group?.hooks) || !group.hooks.some(isOwnHook)) return [group];
    const hooks = group.hooks.filter((hook) => !isOwnHook(hook));
    return hooks.length > 0 ? [{ ...group, hooks }] : [];
  });
}

function readHooks(file: string, text: string, events: readonly string[]): Record<string, HookGroup[] | undefined> {
  const document = parseJson(file, text);
  const settings: unknown = parse(text, [], { allowTrailingComma: true });
  if (!isRecord(settings)) refuse(file, "the settings must be one JSON object. Mend the file, or remove it.");
  const { hooks = {} } = settings;
  if (!isRecord(hooks)) refuse(file, '"hooks" must be an object. Mend it, or remove it.', document.lineOf(["hooks"]));
  const odd = events.find((event) => hooks[event] !== undefined && !Array.isArray(hooks[event]));
  if (odd) refuse(file, `"${odd}" must be a list. Mend it, or remove it.`, document.lineOf(["hooks", odd]));
  return hooks as Record<string, HookGroup[] | undefined>;
}

/** Returns the settings with `hook` as countersign's only hook for each event. Without `hook`, they have none. */
export function setOwnHook(file: string, saved: string, events: readonly string[], hook?: object): string {
  const start = saved.trim() === "" ? "{}\n" : saved;
  const hooks = readHooks(file, start, events);
  const indent = /^[ \t]+(?=")/m.exec(start)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent.startsWith(" "), tabSize: indent.length, eol: "\n" };
  const set = (text: string, path: string[], value: unknown): string =>
    applyEdits(text, modify(text, path, value, { formattingOptions }));

  let text = start;
  for (const event of events) {
    const before = hooks[event] ?? [];
    const after = [...removeOwnHooks(before), ...(hook ? [{ hooks: [hook] }] : [])];
    if (JSON.stringify(after) === JSON.stringify(before)) continue;
    hooks[event] = after.length > 0 ? after : undefined;
    text = set(text, ["hooks", event], hooks[event]);
  }
  if (text === start) return saved;
  return Object.values(hooks).some((value) => value !== undefined) ? text : set(text, ["hooks"], undefined);
}
