// Lays out a diff for the page, with the evidence on its lines. The page bundles this, so it imports only types.
import type { Finding } from "../../model/findings.js";
import type { TestEdit } from "../../model/test-edits.js";

/** A finding, or what became of a test. */
export interface Remark {
  label: string;
  /** The status whose colour it has. */
  tone: "done" | "pending" | "waiting" | "failed";
  text: string;
  was?: string;
  now?: string;
  path?: string;
  line?: number;
  /** Its line is counted in the old file. */
  isOld?: boolean;
}

export interface DiffLine {
  kind: "file" | "hunk" | "added" | "removed" | "same";
  text: string;
  path: string;
  /** Its numbers in the old and in the new file. */
  old?: number;
  now?: number;
  remarks: Remark[];
}

const EDIT_TONES = { added: "done", changed: "pending", lost: "failed" } as const;

export function listRemarks(findings: readonly Finding[], edits: readonly TestEdit[] = []): Remark[] {
  // A finding does not say in which file its line is counted.
  const isAboutLostTest = ({ path, line, message }: Finding): boolean =>
    edits.some(
      (edit) => edit.kind === "lost" && edit.path === path && edit.line === line && message.includes(edit.name),
    );
  const ofTests = edits.map(({ kind, name, ...rest }): Remark => ({
    ...{ label: `test ${kind}`, tone: EDIT_TONES[kind], text: name, isOld: kind === "lost" },
    ...rest,
  }));
  const ofFindings = findings.map((finding): Remark => {
    const { rule, severity, message, path, line } = finding;
    const tone = severity === "deny" ? "failed" : "waiting";
    return { label: rule, tone, text: message, path, line, isOld: isAboutLostTest(finding) };
  });
  return [...ofTests, ...ofFindings].filter(({ path }) => path !== undefined);
}

function readFileName(header: string): string {
  return /^diff --git "?a\/(.+?)"? "?b\/\1"?$/.exec(header)?.[1] ?? header.slice("diff --git ".length);
}

export function listDiffPaths(patch: string): string[] {
  return (patch.match(/^diff --git .*/gm) ?? []).map(readFileName);
}

/** The headers between a file's name and its first hunk say little, and mostly go. */
function numberLines(patch: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let [path, old, now, inHeader] = ["", 0, 0, false];
  for (const text of patch.trimEnd().split("\n")) {
    const push = (line: Partial<DiffLine>): void => void lines.push({ kind: "hunk", text, path, remarks: [], ...line });
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (text.startsWith("diff --git ")) {
      [path, inHeader] = [readFileName(text), true];
      push({ kind: "file", text: path });
    } else if (hunk) {
      [old, now, inHeader] = [Number(hunk[1]), Number(hunk[2]), false];
      push({});
    } else if (inHeader) {
      if (!/^(index |--- |\+\+\+ |new file mode 100644)/.test(text)) push({});
    } else if (text.startsWith("+")) push({ kind: "added", now: now++ });
    else if (text.startsWith("-")) push({ kind: "removed", old: old++ });
    else if (text.startsWith(" ")) push({ kind: "same", old: old++, now: now++ });
    else push({});
  }
  return lines;
}

/** A remark goes on its line, or on the next one that the diff shows, or else under the file's name. */
export function layOutDiff(patch: string, remarks: readonly Remark[]): DiffLine[] {
  const lines = numberLines(patch);
  for (const remark of remarks) {
    const own = lines.filter(({ path }) => path === remark.path);
    const place = own.find((line) => (line[remark.isOld ? "old" : "now"] ?? 0) >= (remark.line ?? Infinity));
    (place ?? own[0])?.remarks.push(remark);
  }
  return lines;
}
