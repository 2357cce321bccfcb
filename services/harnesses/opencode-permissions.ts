// Works out what opencode's agent is permitted: the tools that it gets, less what the team and the user have denied.
import { isRecord } from "../../src/documents/document.js";
import { needsPerson } from "./asking-rules.js";
import type { Session } from "./harness.js";
import type { SettingsFile } from "./settings-files.js";

type Rules = Record<string, "allow" | "deny">;

/** Lists a file's permissions in their order, each as a tool's name and its rules. */
function listPermissions({ honoured }: SettingsFile): [string, unknown][] {
  // The older setting `tools` turns a whole tool off with `false`.
  const turnedOff = Object.entries(isRecord(honoured.tools) ? honoured.tools : {})
    .filter(([, on]) => on === false)
    .map(([name]): [string, unknown] => [["write", "patch"].includes(name) ? "edit" : name, "deny"]);
  const groups = [honoured.permission, honoured["agent.build.permission"]];
  return [
    ...turnedOff,
    ...groups.flatMap((group) => Object.entries(isRecord(group) ? group : group ? { "*": group } : {})),
  ];
}

/** The last rule that matches decides, so `allow` is kept for the exceptions to a `deny`. */
export function buildPermissions(tools: readonly string[], { settings, brief }: Session): Record<string, Rules> {
  const permissions = settings.flatMap(listPermissions);
  const buildRules = (tool: string): Rules => {
    const rules = new Map<string, Rules[string]>([["*", "allow"]]);
    for (const [, given] of permissions.filter(([name]) => name === tool || name === "*")) {
      for (const [pattern, action] of Object.entries(isRecord(given) ? given : { "*": given })) {
        rules.delete(pattern);
        rules.set(pattern, action === "deny" || (action === "ask" && needsPerson(brief, pattern)) ? "deny" : "allow");
      }
    }
    return Object.fromEntries(rules);
  };
  return Object.fromEntries(tools.map((tool) => [tool, buildRules(tool)]));
}
