// What a section of a plan is for, as far as the words of its heading tell.
import { removeStyles, toSectionName } from "./inline.js";
import type { Line } from "./lines.js";

/** The first kind with a word in the heading wins, so "Verification steps" are checks. A star ends a word's stem. */
const WORDS = {
  /** Nothing here is work, not even a checkbox. */
  criteria: `criteri*, critéri*, critère*, acceptance, definition of done, done when, complete when, finished when, questions,
    out of scope, not in scope, non goals, not doing, 验收, 驗收, 完成标准, 完了条件, 受け入れ, критери*`,
  checks: `verif*, vérif*, validat*, validac*, validaç*, test, tests, testing, testes, pruebas, qa, 验证, 驗證, 测试, 検証,
    テスト, 검증, 테스트, провер*, перевір*`,
  background: `context*, overview, summary, background, goal, goals, current, problem, problems, analysis, root cause*, findings,
    architect*, design, decision*, option*, alternative*, requirements, prerequisites, constraints, assumptions, risk*, notes,
    references, appendix, future, next steps, follow up*, rollback, scope, history, log, resumen, resumo, 背景, 概述, 概要,
    目标, 目標, 架构, 现状, 风险, 개요, контекст`,
  files: "files, archivos, arquivos, fichiers, dateien, файлы, 文件",
  /** The plan's own record of what is done. */
  progress: "progress, to do, to dos, todo, todos",
  steps: `step*, task*, phase*, stage*, milestone*, story, stories, part, sprint*, workstream*, paso*, passo*, passi, fase*, etap*,
    étape*, tarea*, tarefa*, tâche*, schritt*, aufgabe*, stap*, krok*, шаг*, этап*, фаз*, крок*, задач*, 步, 阶段, 階段, 任务,
    手順, ステップ, フェーズ, 단계`,
  work: `implement*, implément*, change, changes, plan, plano, approach, solution, fix, fixes, work, execution, roadmap, cambios,
    mudanças, alterações, modifications, umsetzung, änderungen, план, реализац*, изменения, 实施, 实现, 改动, 修改, 実装, 変更, 구현`,
};
export type SectionKind = keyof typeof WORDS;

/** Chinese, Japanese and Korean words need no spaces around them. */
function toPattern(word: string): string {
  return /[\u3040-\ud7af]/.test(word) ? word : `(?:^| )${word.replace("*", String.raw`\S*`)}(?= |$)`;
}

const PATTERNS = Object.entries(WORDS).map(
  ([kind, words]) => [kind as SectionKind, new RegExp(words.split(/,\s+/).map(toPattern).join("|"))] as const,
);
/** Of a longer heading, such as "Add a context menu to the list", only the first word tells its kind. */
const MOST_WORDS = 4;

/** Only the words before a colon or a dash count, so "Phase 4: Testing" is a step. */
export function findSectionKind(title: string): SectionKind | undefined {
  const name = toSectionName(removeStyles(title.slice(0, 200)).split(/(?<=\p{L}.*)(?:[:：]|\s[-–—]+\s)/u, 1)[0] ?? "");
  const words = name.split(" ");
  const telling = words.length > MOST_WORDS ? (words[0] ?? "") : name;
  return PATTERNS.find(([, pattern]) => pattern.test(telling))?.[0];
}

export interface Section {
  heading: Line;
  /** Its own kind, or else that of the section around it. */
  kind?: SectionKind;
  parent?: Section;
}

/** Whether a section talks about the work, instead of listing it. */
export function isAside(kind: SectionKind | undefined): boolean {
  return kind === "criteria" || kind === "checks" || kind === "background";
}

/** Whether this is a section, and not the whole plan under its title. */
export function isBelowTitle(section: Section | undefined): section is Section {
  return (
    section !== undefined && (section.parent !== undefined || section.heading.level !== 1 || section.kind !== undefined)
  );
}

/** Gives the section that each line stands in. The title names the plan's subject, so it has no kind. */
export function mapSections(lines: readonly Line[]): Map<Line, Section | undefined> {
  const title = lines.find(({ kind }) => kind === "heading");
  const sections = new Map<Line, Section | undefined>();
  let open: Section | undefined;
  for (const line of lines) {
    while (line.level !== undefined && open && (open.heading.level ?? 0) >= line.level) open = open.parent;
    sections.set(line, open);
    if (line.level === undefined) continue;
    const own = line === title && line.level === 1 ? undefined : findSectionKind(line.text);
    const inherits = open?.kind === "criteria" || open?.kind === "checks" || own === undefined;
    open = { heading: line, kind: inherits ? open?.kind : own, parent: open };
  }
  return sections;
}
