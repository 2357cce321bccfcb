// Finds the skills that tasks name. Their texts are stored with the plan, so every worker has the same ones.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { AGENT_FOLDERS } from "../../src/agents/index.js";
import { LIMITS } from "../../src/base/limits.js";
import { suggest } from "../../src/base/text/suggest.js";
import { decodeText } from "../../src/documents/decode.js";
import { createProblem } from "../../src/documents/document.js";
import type { Problem } from "../../src/documents/problems.js";
import type { Skill, Task } from "../../src/model/task.js";
import type { ReadPlan } from "../../src/plan/read.js";
import { toRootRelative } from "../config/user-files.js";
import { resolveConfigPath } from "./settings.js";

export interface SkillSearch {
  root: string;
  planFile: string;
  /** The plan is only being checked, perhaps far from its repository. */
  lenient?: boolean;
}

const isFile = (file: string): boolean => fs.existsSync(file) && fs.statSync(file).isFile();

function listSkillFolders(root: string): string[] {
  return [root, os.homedir()].flatMap((top) =>
    [".agents", ...AGENT_FOLDERS].map((own) => path.join(top, own, "skills")),
  );
}

function findSkill(name: string, { root, planFile }: SkillSearch): string | undefined {
  const named = listSkillFolders(root).map((skillFolder) => path.join(skillFolder, name, "SKILL.md"));
  const paths = [root, path.dirname(planFile)].map((folder) => resolveConfigPath(folder, name));
  const inFolders = paths.map((folder) => path.join(folder, "SKILL.md"));
  // A bare word is a name, even if some file at the root is called that.
  return [...named, ...inFolders, ...(/[./]/.test(name) ? paths : [])].find(isFile);
}

function describeMissing(name: string, root: string): string {
  const known = listSkillFolders(root).flatMap((skillFolder) =>
    fs.existsSync(`${skillFolder}/`)
      ? fs.readdirSync(skillFolder).filter((one) => isFile(path.join(skillFolder, one, "SKILL.md")))
      : [],
  );
  const hint = known.length > 0 ? `${suggest(name, [...new Set(known)])} ` : "";
  return `there is no skill "${name}". ${hint}A skill is a file's path, or a folder with a SKILL.md under .agents/skills/ or .claude/skills/, in the repository or at home.`;
}

export function gatherSkills(
  tasks: readonly Task[],
  read: ReadPlan,
  search: SkillSearch,
): { skills?: Skill[]; problems: Problem[] } {
  const skills: Skill[] = [];
  const problems: Problem[] = [];
  const seen = new Set<string>();
  for (const [index, task] of tasks.entries()) {
    for (const name of task.omitted === undefined ? (task.skills ?? []) : []) {
      if (seen.has(name)) continue;
      seen.add(name);
      const file = findSkill(name, search);
      const fieldPath = read.plan.tasks[index]?.skills ? ["tasks", index, "skills"] : ["defaults", "skills"];
      if (file === undefined) {
        const problem = createProblem(read.document, fieldPath, describeMissing(name, search.root));
        problems.push(search.lenient ? { ...problem, severity: "warning" } : problem);
      } else if (fs.statSync(file).size > LIMITS.skillBytes) {
        const message = `the skill ${file} is past the limit of ${LIMITS.skillBytes / 1024} KiB. Shorten it.`;
        problems.push(createProblem(read.document, fieldPath, message));
      } else {
        skills.push({ name, path: toRootRelative(search.root, file), text: decodeText(file, fs.readFileSync(file)) });
      }
    }
  }
  return { skills: skills.length > 0 ? skills : undefined, problems };
}
