// Source files whose paths say that they are tests or fixtures.
import { importsIn } from "../languages/engine/imports.js";
import { shape, tokenize } from "../languages/engine/tokens.js";
import { LANGUAGES, languageOf } from "../languages/index.js";
import { readSuite } from "../languages/suite.js";
import type { ChangedFile } from "./files.js";
import { fixtureFolderAmongSources, folderOf, roleOf } from "./roles.js";

const MOST_FILES_READ = 2000;

/** Whether it is a source file with a test's name, such as src/ab-test.js or src/test_runner.py. */
export function onlyNamedLikeTest({ path, texts }: ChangedFile): boolean {
  const reserved = /\.(test|spec)\./.test(path) || LANGUAGES.some((one) => one.reservedTestPaths?.test(path));
  const byName = !reserved && roleOf(`${folderOf(path)}x.js`) === "source";
  return byName && !readSuite(path, texts.before || texts.after)?.cases.length;
}

/**
 * Whether it is a source file in a folder with a fixture's name, such as src/snapshots/store.js. A real snapshot is
 * either read and not imported, or it is data that defines no function.
 */
export function onlyPlacedLikeFixture({ path, texts, base }: ChangedFile): boolean {
  const [folder, language] = [fixtureFolderAmongSources(path), languageOf(path)];
  if (folder === undefined || language === undefined) return false;
  const defines = /\b(function|def|func|fn|class)\b|=>/.test(shape(tokenize(texts.before || texts.after, language)));
  // Tests import their fixtures too, so in a folder of that name only imports from source files count.
  const roles = folder.startsWith("fixture") || !defines ? ["source"] : ["source", "test"];
  const uses = (other: string): boolean => {
    if (roleOf(other) === "test" && folderOf(other) === folderOf(path)) return true;
    const text = base.read(other) ?? "";
    if (!text.includes(folder)) return false;
    return importsIn(tokenize(text, language), language).some(
      ({ module, names }) => !module.includes("?") && [...module.split(/[./:]/), ...names].includes(folder),
    );
  };
  const importers = base.paths.filter((other) => languageOf(other) === language && roles.includes(roleOf(other)));
  return importers.slice(0, MOST_FILES_READ).some(uses);
}
