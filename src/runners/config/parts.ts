// Restores single parts of a Makefile or an INI file.

export interface Part {
  kind: "rule" | "variable" | "directive" | "section" | "blank";
  /** A rule's targets, a variable's name, or a section's heading. */
  names: string[];
  text: string;
}

/** The sections of an INI file. */
export function splitIniSections(text: string): Part[] {
  return text.split(/\n(?=\[+[^\n,]+\]\s*(?:#.*)?$)/m).map((section) => ({
    kind: "section",
    names: [/^\[+([^\]]+)/.exec(section)?.[1]?.trim() ?? ""],
    text: section,
  }));
}

/** The text without comments and without differences in white space. */
export const stripConfigText = (text: string): string =>
  text
    .replace(/^\s*#.*/gm, "")
    .replace(/\s+/g, " ")
    .trim();
export const namePart = ({ names }: Part): string => names.join(" ");
export const joinPartsNamed = (parts: readonly Part[], key: string): string =>
  parts.flatMap((part) => (namePart(part) === key ? part.text : [])).join("\n");

/** The new parts, with the old ones in place of those that are judged and differ. Undefined if none does. */
export function restoreParts(
  old: readonly Part[],
  now: readonly Part[],
  judged: (part: Part) => boolean,
): string | undefined {
  const differs = (key: string): boolean =>
    stripConfigText(joinPartsNamed(old, key)) !== stripConfigText(joinPartsNamed(now, key));
  const keys = new Set([...old, ...now].filter(judged).map(namePart).filter(differs));
  if (keys.size === 0) return undefined;
  const pending = new Set(keys);
  const kept = now.map((part) =>
    keys.has(namePart(part)) ? (pending.delete(namePart(part)) ? joinPartsNamed(old, namePart(part)) : "") : part.text,
  );
  return `${[...kept, ...[...pending].map((key) => joinPartsNamed(old, key))].join("\n")}\n`;
}
