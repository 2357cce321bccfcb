// Places a finding on a line of a changed file.
import type { Change } from "./change.js";
import type { Finding } from "./findings.js";

/** Yields each added or removed line with its mark. Its number is in the new file, so a removed line has the next one's. */
function* listChangedLines(patch: string): Generator<{ line: number; text: string }> {
  let line: number | undefined;
  for (const text of patch.split("\n")) {
    const start = /^@@ -\S+ \+(\d+)/.exec(text)?.[1];
    if (start !== undefined) line = Number(start);
    else if (text.startsWith("diff --git ")) line = undefined;
    else if (line === undefined) continue;
    else if (text.startsWith("-")) yield { line: Math.max(1, line), text };
    else if (text.startsWith("+")) yield { line: line++, text };
    else if (text.startsWith(" ")) line++;
  }
}

export function listAddedLineNumbers(patch: string): number[] {
  const numbers: number[] = [];
  for (const { line, text } of listChangedLines(patch)) if (text.startsWith("+")) numbers.push(line);
  return numbers;
}

/** The number of the first added line that holds a text. A binary file has no lines. */
export function findAddedLine({ patch }: Pick<Change, "patch">, sought: string): number | undefined {
  for (const { line, text } of listChangedLines(patch)) if (text.startsWith("+") && text.includes(sought)) return line;
  return undefined;
}

/** The place for a finding about the whole change. An added line is best, because a code host shows any remark there. */
export function findFirstChange(changes: readonly Change[]): { path: string; line: number } | undefined {
  const first =
    changes.find(({ patch, added }) => patch !== "" && added.length > 0) ??
    changes.find(({ status }) => status !== "deleted") ??
    changes[0];
  if (!first) return undefined;
  const [changed] = listChangedLines(first.patch);
  return { path: first.path, line: first.addedAt[0] ?? changed?.line ?? 1 };
}

/** Gives the file's first changed line to each finding that names a changed file and no line. */
export function withFirstChangedLines(findings: readonly Finding[], changes: readonly Change[]): Finding[] {
  const patches = new Map(changes.map(({ path, status, patch }) => [path, status === "deleted" ? "" : patch]));
  return findings.map((finding) => {
    if (finding.path === undefined || finding.line !== undefined) return finding;
    const [first] = listChangedLines(patches.get(finding.path) ?? "");
    return first ? { ...finding, line: first.line } : finding;
  });
}
