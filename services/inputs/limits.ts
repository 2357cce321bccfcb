// Reads the budget and the longest wait, which are the two settings that a run reads again each time it resumes.
import fs from "node:fs";
import type { Input } from "../../machines/orchestrator/input.js";
import { findAgentSpec } from "../../src/agents/index.js";
import { describeError } from "../../src/base/errors.js";
import { type Problem, Problems, selectErrors } from "../../src/documents/problems.js";
import { type Settings, findAgent } from "../../src/model/settings.js";
import type { Task } from "../../src/model/task.js";
import { type RunState, listTasks } from "../../src/state/state.js";
import { loadConfig } from "../config/config-file.js";

export function warnOfUncountedBudget(tasks: readonly Task[], settings: Settings): Problem[] {
  const staff = tasks.flatMap((task) => (task.omitted ? [] : [task, ...(task.ladder ?? [])]));
  const agents = [...new Set([...staff.map(({ agent }) => agent), settings.reviewer, settings.challenger])];
  return (["usd", "tokens"] as const).flatMap((unit): Problem[] => {
    const silent = agents.filter((name) => {
      const spec = findAgentSpec(findAgent(settings, name ?? "")?.harness);
      return spec && !spec.reports.includes(unit);
    });
    if (settings.budget?.[unit] === undefined || silent.length === 0) return [];
    const cure =
      unit === "usd" ? "cost is unknown. A budget in tokens counts every built-in agent." : "tokens are unknown.";
    const message = `the budget in ${unit} cannot be enforced for ${silent.join(", ")}, whose ${cure}`;
    return [{ severity: "warning", file: "budget", message }];
  });
}

/** Reads the budget from the current config. If the config is gone or unreadable, the stored budget stays in force. */
async function readBudget(root: string, stored: Settings, say: (line: string) => void): Promise<Settings["budget"]> {
  if (stored.file !== undefined && !fs.existsSync(stored.file)) return stored.budget;
  let loaded;
  try {
    loaded = await loadConfig(root, stored.file);
  } catch (error) {
    say(`warning: the budget stays as it was, because the config cannot be read: ${describeError(error)}`);
    return stored.budget;
  }
  const faults = selectErrors(loaded.problems).filter(({ field }) => field === "budget");
  if (faults.length > 0) throw new Problems(faults);
  return loaded.config.budget;
}

/** The input that brings a stopped run's limits up to date, after the inputs `before`. `maxWait` is this command's flag. */
export async function readCurrentLimits(
  state: RunState,
  before: readonly Input[],
  { root, maxWait, say }: { root: string; maxWait?: string; say: (line: string) => void },
): Promise<Input> {
  const max_wait = maxWait ?? state.settings.max_wait;
  const justRead =
    before.find((input) => input.type === "reload")?.data.settings ?? (state.seq === 1 && state.settings);
  if (justRead) return { type: "limits", data: { budget: justRead.budget, max_wait } };

  const budget = await readBudget(root, state.settings, say);
  const open = listTasks(state).flatMap(({ phase, spec }) => (phase === "done" ? [] : spec));
  for (const { message } of warnOfUncountedBudget(open, { ...state.settings, budget })) say(`warning: ${message}`);
  return { type: "limits", data: { budget, max_wait } };
}
