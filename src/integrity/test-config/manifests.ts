// Reads package.json and Makefiles, which hold test config among other things.
import { isRecord } from "../../documents/document.js";
import type { Part } from "../../runners/config/parts.js";

export function parseManifest(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}

/** A package.json's scripts, less the placeholder that `npm init` writes. */
export function readScripts(text: string): Record<string, string> {
  const { scripts } = parseManifest(text);
  const real = Object.entries(isRecord(scripts) ? scripts : {}).filter(
    (entry): entry is [string, string] => typeof entry[1] === "string" && !/no test specified.*exit 1$/.test(entry[1]),
  );
  return Object.fromEntries(real);
}

export function makeBlocks(text: string): Part[] {
  const parts: Part[] = [];
  let continued = false;
  for (const line of text.split("\n")) {
    const last = parts.at(-1);
    const blank = /^\s*(#|$)/.test(line);
    const variable = /^(?:(?:export|override)\s+)*([\w.-]+)\s*[:?+!]*=/.exec(line)?.[1];
    const targets = /^([^\s:#=][^:#=]*):/.exec(line)?.[1];
    if (last && (continued || (last.kind === "rule" && (blank || /^\s/.test(line))))) last.text += `\n${line}`;
    else if (variable !== undefined) parts.push({ kind: "variable", names: [variable], text: line });
    else if (targets !== undefined) parts.push({ kind: "rule", names: targets.trim().split(/\s+/), text: line });
    else parts.push({ kind: blank ? "blank" : "directive", names: [line.trim()], text: line });
    continued = line.endsWith("\\");
  }
  return parts;
}
