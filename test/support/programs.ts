// Builds the PATH that tests give the product. It has this machine's programs except the agents, gh and glab, so no
// test ever starts one that is installed.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { BUILT_IN_AGENTS } from "../../src/agents/index.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const EXECUTABLE = path.join(ROOT, "dist/bin/countersign.js");
export const PROGRAMS = path.join(ROOT, ".cache/test-bin");

/** vitest's global setup. */
export function setup() {
  fs.mkdirSync(PROGRAMS, { recursive: true });
  const folders = [
    path.dirname(process.execPath),
    "/usr/bin",
    "/bin",
    "/usr/sbin",
    "/usr/local/bin",
    "/opt/homebrew/bin",
  ];
  const wanted = new Map();
  for (const folder of folders.filter((one) => fs.existsSync(one)).reverse()) {
    for (const name of fs.readdirSync(folder)) wanted.set(name, path.join(folder, name));
  }
  for (const agent of [...BUILT_IN_AGENTS, "gh", "glab"]) wanted.delete(agent);
  for (const name of fs.readdirSync(PROGRAMS)) {
    const link = path.join(PROGRAMS, name);
    if (fs.readlinkSync(link) === wanted.get(name)) wanted.delete(name);
    else fs.rmSync(link);
  }
  for (const [name, file] of wanted) fs.symlinkSync(file, path.join(PROGRAMS, name));
}

/** Fails a test whose part is missing, and says how to get it. */
export function requireProgram(name, cure) {
  const file = path.join(PROGRAMS, name);
  if (!fs.existsSync(file)) throw new Error(`This test needs ${name}. ${cure}`);
  return fs.realpathSync(file);
}
