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
  file: string;
  location: PlanLocation;
  /** The lines of any file that is not YAML or JSON. */
  markdown?: Markdown;
  /** A parsed YAML or JSON file. */
  document?: Document;
  folder?: PlanFolder;
}

/** Recognises and reads one plan format. */
export interface PlanReader {
  /** The name that `plan` shows and that a run stores. */
  format: string;
  /** The format's name and look, for the message that lists the formats when a plan has no tasks. */
  help?: [name: string, look: string];
  /** How sure it is that the content has its format, from 0 (it has not) to 100 (it has, whatever else it holds). */
  rank(content: PlanContent): number;
  /** Called only on the reader with the highest rank. */
  read(content: PlanContent, notes: Notes): ParsedPlan;
}
