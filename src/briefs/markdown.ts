// The pieces that prompts are made of.
import { toCodeBlock } from "../base/text/escape.js";
import type { Instruction } from "./facts.js";

export function formatBullets(items: readonly string[] = []): string {
  return items.map((item) => `- ${item.trim().replaceAll("\n", "\n  ")}`).join("\n");
}

/** Writes a heading and its paragraphs, or nothing if the last paragraph is empty. */
export function formatSection(heading: string, ...paragraphs: (string | undefined | false)[]): string {
  return paragraphs.at(-1) ? [`## ${heading}`, ...paragraphs.filter(Boolean)].join("\n\n") : "";
}

export function formatLanguageSection(language: string | undefined): string {
  const rule = `Write all prose in ${language}: summaries, reasoning, concerns, reviews, answers, and new comments and docs. Field names, status words, commands and code stay as they are.`;
  return formatSection("Language", language && rule);
}

export function formatInstructionSections(instructions: readonly Instruction[] = []): string[] {
  const rank = "Where they differ from the task or from what you are asked to do now, they give way.";
  return instructions.map(({ path, text, personal }) =>
    formatSection(
      `The ${personal ? "user" : "repository"}'s instructions: ${path}`,
      rank,
      toCodeBlock(text, "markdown"),
    ),
  );
}
