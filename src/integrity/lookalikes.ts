// Source files whose paths say that they are tests or fixtures.
import { findImports } from "./lexers/engine/imports.js";
import { toShape, tokenize } from "./lexers/engine/tokens.js";
import { LEXERS, findLexer } from "./lexers/index.js";
import { readSuite } from "./lexers/suite.js";
import { classifyFile, findFixtureFolderAmongSources, getFolder } from "./roles.js";
import type { Tree } from "./tree.js";

interface FileVersions {
  path: string;
  texts: { before: string; after: string };
  /** The tree that the change started from. */
  base: Tree;
}

const MOST_FILES_READ = 2000;

/** Whether it is a source file with a test's name, such as src/ab-test.js or src/test_runner.py. */
export function isOnlyNamedLikeTest({ path, texts }: FileVersions): boolean {
  const reserved = /\.(test|spec)\./.test(path) || LEXERS.some((one) => one.reservedTestPaths?.test(path));
  const byName = !reserved && classifyFile(`${getFolder(path)}x.js`) === "source";
  return byName && !readSuite(path, texts.before || texts.after)?.cases.length;
}

/**
 * Whether it is a source file in a folder with a fixture's name, such as src/snapshots/store.js. A real snapshot is
 * either read and not imported, or it is data that defines no function.
 */
export function isOnlyPlacedLikeFixture({ path, texts, base }: FileVersions): boolean {
  const [folder, language] = [findFixtureFolderAmongSources(path), findLexer(path)];
  if (folder === undefined || language === undefined) return false;
  const defines = /\b(function|def|func|fn|class)\b|=>/.test(toShape(tokenize(texts.before || texts.after, language)));
  // Tests import their fixtures too, so in a folder of that name only imports from source files count.
  const roles = folder.startsWith("fixture") || !defines ? ["source"] : ["source", "test"];
  const uses = (other: string): boolean => {
    if (classifyFile(other) === "test" && getFolder(other) === getFolder(path)) return true;
    const text = base.read(other) ?? "";
    if (!text.includes(folder)) return false;
    return findImports(tokenize(text, language), language).some(
      ({ module, names }) => !module.includes("?") && [...module.split(/[./:]/), ...names].includes(folder),
    );
  };
  const importers = base.paths.filter((other) => findLexer(other) === language && roles.includes(classifyFile(other)));
  return importers.slice(0, MOST_FILES_READ).some(uses);
}
