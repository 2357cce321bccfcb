interface Node {
  id: string;
  needs: readonly string[];
}

/** For each task, the ids of the tasks that need it. */
export function mapDependents(tasks: readonly Node[]): Map<string, string[]> {
  const dependents = new Map(tasks.map(({ id }) => [id, [] as string[]]));
  for (const { id, needs } of tasks) for (const need of needs) dependents.get(need)?.push(id);
  return dependents;
}

/** Groups tasks so that each needs only tasks of earlier groups. Tasks on or behind a cycle are in none. */
export function groupIntoWaves(tasks: readonly Node[]): string[][] {
  const dependents = mapDependents(tasks);
  const unmet = new Map(tasks.map(({ id, needs }) => [id, needs.filter((need) => dependents.has(need)).length]));
  const waves: string[][] = [];
  let wave = [...unmet.keys()].filter((id) => unmet.get(id) === 0);
  while (wave.length > 0) {
    waves.push(wave);
    wave = wave
      .flatMap((id) => dependents.get(id) ?? [])
      .filter((id) => unmet.set(id, (unmet.get(id) ?? 0) - 1).get(id) === 0);
  }
  return waves;
}

/** Cycles that share no task, each as its ids in the order of their needs. */
export function findCycles(tasks: readonly Node[]): string[][] {
  const ordered = new Set(groupIntoWaves(tasks).flat());
  const stuck = new Map(tasks.filter(({ id }) => !ordered.has(id)).map(({ id, needs }) => [id, needs]));
  const seen = new Set<string>();
  const cycles: string[][] = [];
  for (const start of stuck.keys()) {
    const walk: string[] = [];
    let id: string | undefined = start;
    for (; id !== undefined && !seen.has(id); id = stuck.get(id)?.find((need) => stuck.has(need))) {
      seen.add(id);
      walk.push(id);
    }
    if (id !== undefined && walk.includes(id)) cycles.push(walk.slice(walk.indexOf(id)));
  }
  return cycles;
}
