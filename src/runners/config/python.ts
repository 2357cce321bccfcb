// The files in which Python's tools keep their config side by side.
import { restoreParts, splitIniSections } from "./parts.js";
import { restoreTomlTables } from "./toml.js";

/** Restores the sections whose names match `headings`. A TOML file that does not parse is cut at its headings. */
export function restorePythonConfig(path: string, before: string, after: string, headings: RegExp): string | undefined {
  if (!/(^|\/)(pyproject\.toml|setup\.cfg|tox\.ini)$/.test(path)) return undefined;
  // A dependency such as `pytest = { version = "8" }` is a table too, but it is not config.
  const isConfig = (name: string): boolean => headings.test(name) && !/dependenc(y|ies)/.test(name);
  const restored = path.endsWith(".toml") ? restoreTomlTables(before, after, isConfig) : undefined;
  return (
    restored ??
    restoreParts(splitIniSections(before), splitIniSections(after), ({ names }) => headings.test(names[0] ?? "")) ??
    after
  );
}
