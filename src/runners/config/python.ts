// The files in which Python's tools keep their config side by side.
import { restoreParts, splitIniSections } from "./parts.js";
import { type TomlTable, isTomlTable, parseToml, restoreTomlTables, writeToml } from "./toml.js";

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

/** Reads and sets pytest's `pythonpath` in one kind of config file. */
export interface PythonPathFormat {
  /** Returns the folders, or undefined if the text does not configure pytest. */
  read(text: string): string[] | undefined;
  /** Returns the old text with the new text's `pythonpath`, or undefined if that cannot be written. */
  copy(before: string, after: string): string | undefined;
}

export function findPythonPathFormat(path: string): PythonPathFormat | undefined {
  if (/(^|\/)(pyproject|\.?pytest)\.toml$/.test(path)) return TOML_FORMAT;
  return /(^|\/)(setup\.cfg|tox\.ini|\.?pytest\.ini)$/.test(path) ? INI_FORMAT : undefined;
}

const INI_HEADING = /^\[(tool:)?pytest\].*/m;
const INI_SETTING = /^pythonpath *=.*(\n[ \t]+\S.*)*/m;

function findIniSetting(text: string): string {
  return INI_SETTING.exec(splitIniSections(text).find((part) => INI_HEADING.test(part.text))?.text ?? "")?.[0] ?? "";
}

const splitFolders = (value: string): string[] => value.match(/[^\s"',]+/g) ?? [];

const INI_FORMAT: PythonPathFormat = {
  read: (text) => (INI_HEADING.test(text) ? splitFolders(findIniSetting(text).replace(/^[^=]*=|#.*/g, "")) : undefined),
  copy(before, after) {
    const [was, is] = [findIniSetting(before), findIniSetting(after)];
    if (was !== "") return before.replace(was, () => is);
    if (INI_HEADING.test(before)) return before.replace(INI_HEADING, (heading) => `${heading}\n${is}`);
    return `${before}\n${INI_HEADING.exec(after)?.[0] ?? ""}\n${is}\n`;
  },
};

const PYTEST_TABLES = [["tool", "pytest", "ini_options"], ["tool", "pytest"], ["pytest"]];

function findPytestTable(root: TomlTable | undefined): { keys: string[]; table: TomlTable } | undefined {
  for (const keys of PYTEST_TABLES) {
    const table = keys.reduce<unknown>((value, key) => (isTomlTable(value) ? value[key] : undefined), root);
    if (isTomlTable(table)) return { keys, table };
  }
  return undefined;
}

function setValue(table: unknown, [key = "", ...rest]: readonly string[], value: unknown): TomlTable {
  const own = isTomlTable(table) ? table : {};
  return { ...own, [key]: rest.length === 0 ? value : setValue(own[key], rest, value) };
}

const TOML_FORMAT: PythonPathFormat = {
  read(text) {
    const table = findPytestTable(parseToml(text))?.table;
    return (
      table && [table.pythonpath].flat().flatMap((value) => (typeof value === "string" ? splitFolders(value) : []))
    );
  },
  copy(before, after) {
    const [old, now] = [parseToml(before), findPytestTable(parseToml(after))];
    if (!old || !now) return undefined;
    const { keys } = findPytestTable(old) ?? now;
    return writeToml(setValue(old, [...keys, "pythonpath"], now.table.pythonpath));
  },
};
