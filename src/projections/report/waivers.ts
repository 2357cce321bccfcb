// Lists what a person, the plan or the config let pass that the auditor would otherwise refuse. The text is not escaped.
import { listSome } from "../../base/text/clip.js";
import { type RunState, listTasks } from "../../state/state.js";
import { formatFindingLine } from "../sentences.js";

export function listWaivers(state: RunState): string[] {
  const ofTasks = listTasks(state).flatMap(({ id, spec, attempt, commit }) => {
    if (commit === null) return [];
    const waived = (attempt?.waived ?? []).map((finding) => `${id}: a person accepted ${formatFindingLine(finding)}`);
    return spec.changes_tests ? [...waived, `${id}: it was allowed to change or remove existing tests.`] : waived;
  });
  const lowered = Object.entries(state.settings.rulebook.rules).flatMap(([rule, level]) =>
    level === "warn" || level === "off" ? `The config sets the rule ${rule} to ${level}.` : [],
  );
  const red = state.plan.known_failures ?? [];
  return [...ofTasks, ...(red.length > 0 ? [`These tests may stay red: ${listSome(red, 20)}.`] : []), ...lowered];
}
