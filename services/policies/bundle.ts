// Turns a user's policy and all that it imports into one module, which a run can store and any auditor can load.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { BuildFailure, Message } from "esbuild";
import { requireDefined } from "../../src/base/errors.js";
import { locateInPackage } from "../system/installed.js";
import { STORED_FILE } from "./protocol.js";

export interface PolicyBundle {
  code: string;
  /** The policy's own file. */
  file: string;
  /** The user's files that went into it, installed packages aside. */
  sources: string[];
}

const API = locateInPackage("dist/src/index.js");

function findEntry(folder: string, written: string): string {
  const file = path.resolve(folder, written);
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return file;
  if (!/^[./]/.test(written)) return written;
  if (fs.existsSync(file)) return file;
  throw new Error(`there is no file ${file}`);
}

function explain({ text, location }: Message): string {
  if (location) return `${location.file}:${location.line}: ${text}`;
  return /resolve/.test(text) ? "it is neither a file nor an installed package. Check the path, or install it" : text;
}

/** `written` is a path or a package's name, as seen from `folder`. Throws an error that says what is wrong with it. */
export async function bundlePolicy(folder: string, written: string): Promise<PolicyBundle> {
  const { build } = await import("esbuild");
  const absWorkingDir = fs.realpathSync(folder);
  const { outputFiles, metafile } = await build({
    absWorkingDir,
    entryPoints: [findEntry(absWorkingDir, written)],
    outfile: "policy.mjs",
    write: false,
    bundle: true,
    metafile: true,
    format: "esm",
    platform: "node",
    target: "node20",
    sourcemap: "inline",
    sourcesContent: false,
    logLevel: "silent",
    alias: { countersign: API },
    define: {
      "import.meta.url": JSON.stringify(pathToFileURL(STORED_FILE).href),
      "import.meta.filename": JSON.stringify(STORED_FILE),
      "import.meta.dirname": JSON.stringify(path.dirname(STORED_FILE)),
    },
  }).catch((error: unknown) => {
    const [first] = (error as Partial<BuildFailure>).errors ?? [];
    throw first ? new Error(explain(first)) : error;
  });
  const resolveInput = (input: string): string => path.resolve(absWorkingDir, input);
  const isUsers = (file: string): boolean =>
    !file.includes("/node_modules/") && !file.startsWith(`${path.dirname(API)}/`) && fs.existsSync(file);
  return {
    code: requireDefined(outputFiles[0], "the bundle").text,
    file: resolveInput(requireDefined(Object.values(metafile.outputs)[0]?.entryPoint, "the policy's file")),
    sources: Object.keys(metafile.inputs).map(resolveInput).filter(isUsers),
  };
}
