// Finds the JUnit XML that a command wrote into the tree.
import fs from "node:fs";
import path from "node:path";

const MOST_ENTRIES = 100_000;
/** Folders of dependencies, of compiled code, and of tools. */
const NOT_SEARCHED = /^(\..*|node_modules|vendor|venv|__pycache__|classes|test-classes|deps|incremental)$/;

/** Lists the XML files that were written since `since`, so a committed or a cached report is never read. */
export function findFreshXml(tree: string, since: number): string[] {
  const found: string[] = [];
  const folders = [tree];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of seen < MOST_ENTRIES ? listEntries(folder) : []) {
      seen++;
      const file = path.join(folder, entry.name);
      if (entry.isDirectory() && !NOT_SEARCHED.test(entry.name)) folders.push(file);
      else if (entry.isFile() && entry.name.endsWith(".xml") && fs.lstatSync(file).mtimeMs > since) found.push(file);
    }
  }
  return found;
}

function listEntries(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    // A test may leave a folder that cannot be read.
    return [];
  }
}
