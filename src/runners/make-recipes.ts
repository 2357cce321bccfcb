// Reads what a plain Makefile runs for some targets. It gives up on anything that only make itself could work out.

interface Rule {
  needs: string[];
  recipe: string[];
}

const VARIABLE = /^(?:export\s+)?(\w+)\s*([:?+]*)=\s*(.*)$/;
const RULE = /^([^\s:#=][^:#=]*):([^=]*)$/;
/** Conditions and these settings change which lines run, or in which order. */
const UNCLEAR = /^\s*(ifn?(eq|def)\b|\.DEFAULT_GOAL|MAKEFLAGS.*(-\w*[jki]|--keep-going|--jobs))/m;

function readRules(makefile: string): Map<string, Rule> {
  const variables = new Map([["MAKE", "make"]]);
  const expand = (text: string): string =>
    text.replace(/\$\$|\$[({](\w+)[)}]/g, (all, name?: string) => (name ? (variables.get(name) ?? all) : all));
  const rules = new Map<string, Rule>();
  let open: Rule[] = [];
  for (const line of makefile.replace(/\\\r?\n/g, " ").split(/\r?\n/)) {
    const plain = line.replace(/\s*#.*/, "");
    const [, name, operator, value = ""] = VARIABLE.exec(plain) ?? [];
    const [, targets, rest = ""] = RULE.exec(plain) ?? [];
    if (line.startsWith("\t")) open.forEach(({ recipe }) => recipe.push(line));
    else if (name !== undefined)
      variables.set(name, `${operator === "+" ? variables.get(name) : ""} ${expand(value)}`.trim());
    else if (targets !== undefined) {
      const [needs = "", ...inline] = rest.split(";");
      open = expand(targets)
        .trim()
        .split(/\s+/)
        .map((target) => rules.get(target) ?? rules.set(target, { needs: [], recipe: [] }).get(target)!);
      for (const rule of open) {
        rule.needs.push(...(expand(needs).match(/[^\s|:]+/g) ?? []));
        rule.recipe.push(inline.join(";"));
      }
    }
  }
  const toShell = (line: string): string => expand(line.replace(/^[\s@+-]*/, "")).replaceAll("$$", "$");
  for (const rule of rules.values()) rule.recipe = rule.recipe.map(toShell).filter(Boolean);
  return rules;
}

/** Returns the shell lines in the order in which make runs them, or undefined if that is not clear. */
export function listRecipeLines(makefile: string, targets: readonly string[]): string[] | undefined {
  const rules = readRules(makefile);
  const wanted = targets.length > 0 ? targets : [...rules.keys()].filter((name) => !name.startsWith(".")).slice(0, 1);
  if (UNCLEAR.test(makefile) || wanted.some((target) => !rules.has(target))) return undefined;
  const seen = new Set<string>();
  const visit = (target: string): string[] => {
    if (seen.has(target)) return [];
    seen.add(target);
    // A target without a rule here may have one in an included file, so it counts as a step of its own.
    const { needs, recipe } = rules.get(target) ?? { needs: [], recipe: [`: ${target}`] };
    return [...needs.flatMap(visit), ...recipe];
  };
  return wanted.flatMap(visit);
}
