import { type Document, isRecord } from "../../documents/document.js";
import { parseYaml } from "../../documents/yaml.js";
import { type Line, type Markdown, sliceCodeBlock } from "./lines.js";

export interface FrontMatter {
  /** The lines between the delimiters. */
  lines: Line[];
  /** Reads some keys only, because the free text under the others is often not valid YAML. */
  read(keys: readonly string[]): Document & { value: Record<string, unknown> };
}

/** The front matter, or the YAML block under a heading "Frontmatter". */
export function readFrontMatter({ file, text, lines: all }: Markdown): FrontMatter {
  const heading = all.findIndex((line) => line.kind === "heading" && /^front ?matter$/i.test(line.text));
  const fenced = heading >= 0 && all[heading + 1]?.language !== undefined;
  const lines = fenced ? sliceCodeBlock(all, heading + 1) : all.filter(({ kind }) => kind === "front").slice(1, -1);
  return {
    lines,
    read(keys) {
      // Other lines are blanked rather than removed, so that line numbers and offsets stay those of the file.
      let [source, wanted] = ["", false];
      const blankUpTo = (offset: number): string => text.slice(source.length, offset).replace(/[^\n]/g, " ");
      for (const line of lines) {
        const key = line.indent === 0 ? /^["']?([\w-]+)["']? ?:/.exec(line.text)?.[1] : undefined;
        if (key !== undefined) wanted = keys.includes(key.toLowerCase().replaceAll("-", "_"));
        if (wanted) source += blankUpTo(line.start) + text.slice(line.start, line.end);
      }
      const document = parseYaml(file, source);
      const entries = Object.entries(isRecord(document.value) ? document.value : {});
      const value = Object.fromEntries(entries.map(([key, held]) => [key.toLowerCase().replaceAll("-", "_"), held]));
      return { ...document, value };
    },
  };
}
