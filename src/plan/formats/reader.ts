import type { Document } from "../../documents/document.js";
import type { Notes, ParsedPlan, PlanLocation } from "../import/item.js";
import type { Markdown } from "../markdown/lines.js";

/** A folder of plan files. */
export interface PlanFolder {
  path: string;
  /** The text of each file, by its path in the folder. */
  files: Record<string, string>;
  /** The file that the user named, if it was not the folder itself. */
  named?: string;
}

/** A plan before its format is known. Exactly one of `markdown`, `document` and `folder` is set. */
export interface PlanContent {
  /** The lines of any file that is not YAML or JSON. */
  markdown?: Markdown;
  /** A parsed YAML or JSON file. */
  document?: Document;
  folder?: PlanFolder;
}

/** Recognises and reads one plan format. */
export interface PlanReader<Content = PlanContent> {
  /** The name that `plan` shows and that a run stores. */
  format: string;
  /** The format's name and look, for the message that lists the formats when a plan has no tasks. */
  help?: [name: string, look: string];
  /** How sure it is that the content has its format, from 0 (it has not) to 100 (it has, whatever else it holds). */
  rank(content: Content): number;
  /** Called only on the reader with the highest rank. */
  read(content: Content, notes: Notes, location: PlanLocation): ParsedPlan;
}

/** Makes a reader that is only asked about one kind of content. */
export function defineReader<Kind extends keyof PlanContent>(
  kind: Kind,
  reader: PlanReader<NonNullable<PlanContent[Kind]>>,
): PlanReader {
  const pick = (content: PlanContent): NonNullable<PlanContent[Kind]> =>
    content[kind] as NonNullable<PlanContent[Kind]>;
  return {
    ...reader,
    rank: (content) => (content[kind] ? reader.rank(pick(content)) : 0),
    read: (content, ...rest) => reader.read(pick(content), ...rest),
  };
}
