// Reads file paths in the forms in which plans write them.
import { normaliseInsidePath } from "../../base/paths/globs.js";
import { isNothing, listCodeSpans, withoutCode } from "../markdown/inline.js";
import { BULLET } from "../markdown/lines.js";

const BARE_NAMES = /^(?:[A-Z][a-z]+file|LICEN[CS]E|README|CHANGELOG|NOTICE|CODEOWNERS|VERSION)$/;

function looksLikePath(word: string): boolean {
  return !/^\w+:\/\/|[=;|"]|\(\)/.test(word) && (/\/|\.[\w*{]/.test(word) || BARE_NAMES.test(word));
}

/** Removes line numbers from a path, and turns a placeholder such as `<timestamp>` into a star. */
function tidy(word: string): string {
  return word
    .replace(/(?::~?L?\d|#L\d|::).*/, "")
    .replace(/\\(?=[_*[\]])/g, "")
    .replaceAll("\\", "/")
    .replace(/<[^<>/]*>|\{[^{},/]*\}|YYYY[-_MDHS]*|X{4,}/g, "*")
    .replace(/^\.\//, "");
}

/** Text without its remarks in brackets. Those within a code span or a path are kept. */
function withoutRemarks(text: string): string {
  return text.replace(/`[^`]*`|(?:(?<=^|\s)\(|（)(?:[^()（）]|\([^()]*\))*[)）]?(?!\/)/g, (found) =>
    found.startsWith("`") ? found : "",
  );
}

/** One entry of a list of files, without the note that may follow its paths. */
function stripNote(entry: string): string {
  const plain = entry
    .replace(/\[([^[\]]+)\]\(([^()\s]*)\)/g, (_, text: string, target: string) => (looksLikePath(text) ? text : target))
    .replace(/[“”‘’"]/g, "`");
  const [head = ""] = withoutRemarks(plain).split(/\s(?:[-–—#]|--|\/\/)\s|—/);
  return head;
}

/** A file's name with spaces, such as "docs/API Guide.md": only its last word has an extension. */
const SPACED = /^(?:\S*\/[^\s./*]+(?: [^\s./]+){0,5}|\p{Lu}[^\s./]*(?: \p{Lu}[^\s./]*){0,5}) [^\s/.]+\.\w+$/u;

function readPaths(head: string): string[] {
  const spans = listCodeSpans(head);
  if (spans.length > 0) {
    const [first = ""] = spans;
    return spans.filter((span) => looksLikePath(span) || (span === first && /^[\w-]+$/.test(span))).map(tidy);
  }
  const parts = head.split(/[,;，、](?![^{}]{0,200}\})|\s(?:and|->|→)\s/).map((part) => part.trim().split(/\s+/));
  // In "src, docs" a plain word can only be a name.
  const bareList = parts.length > 1 && parts.every((part) => part.length === 1);
  const spaced = parts.filter((words) => SPACED.test(words.join(" ")) && !BARE_NAMES.test(words[0] ?? ""));
  // Words with spaces are surely one name only if they are in a folder and capitalised. "src/lib index.js" may be two.
  if (spaced.some((words) => !/\/\p{Lu}[^/]*$/u.test(words[0] ?? ""))) return [];
  return parts.flatMap((words) => {
    if (spaced.includes(words)) return tidy(words.join(" "));
    const end = words.findIndex((word) => !looksLikePath(word));
    if (bareList && /^[\w-]+$/.test(words[0] ?? "")) return words;
    return words
      .slice(0, end < 0 ? undefined : end)
      .map((word) => tidy(word.replace(/^\*\*(?=\w.*\*\*$)(.*)\*\*$|[.:]$/, "$1")));
  });
}

const READ_ONLY = /^(?:read|reference|refer|ref|see|context|source|check|inspect|verify|review|use|run|no changes?)\b/i;

export interface FileScope {
  files: string[];
  /** An entry that names no path inside the repository. A list with such an entry cannot be used as a scope. */
  unclear?: string;
}

/** Reads the entries of a declared list of files, such as "Modify: `src/a.ts:10-20` (the parser)". */
export function readScope(entries: readonly string[]): FileScope {
  const files = new Set<string>();
  let unclear: string | undefined;
  for (const line of entries) {
    const entry = line.trim().replace(BULLET, "");
    const [label = "", verb = ""] = /^\**(\p{L}[\p{L} /()-]{0,40})\**[:：]\**(?:\s|$|(?=`))/u.exec(entry) ?? [];
    const rest = entry.slice(label.length);
    if (isNothing(rest) || (READ_ONLY.test(verb) && !/modif|updat|edit|creat|fix/i.test(verb))) continue;
    const paths = readPaths(stripNote(rest));
    const openEnded = /\b(?:any|all other|other|every|etc)\b/i.test(
      withoutCode(stripNote(rest)).replace(/\S+/g, (word) => (looksLikePath(word) ? "" : word)),
    );
    if (
      openEnded ||
      paths.length === 0 ||
      paths.some((path) => normaliseInsidePath(path) === undefined || /^[A-Z]:|^\$|\.\.\.\//.test(path))
    )
      unclear ??= entry;
    else for (const path of paths) files.add(path);
  }
  return { files: [...files], unclear };
}

const MOST_HINTS = 30;

/** The paths that prose mentions. */
export function findMentionedPaths(text: string): string[] {
  const words = text
    .replace(/^ *```[^]*?^ *```/gm, "")
    .split(/[\s`'"“”‘’,;()<>，。、（）]+/)
    .filter((word) => word.length < 300 && word.includes("/"))
    .map((word) => word.replace(/[.:]$/, ""))
    .filter((word) => /^[\w.][\w.@[\]-]*\/(?:[\w.@[\]-]+\/)*(?:[\w.[\]-]*\.[a-z]\w{0,7})?$/i.test(word));
  return [...new Set(words)].filter((word) => normaliseInsidePath(word) !== undefined).slice(0, MOST_HINTS);
}
