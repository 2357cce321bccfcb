// What agents and commands inherit of the user's environment. Nothing in it may lead them back to the user's checkout.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { isKeyName } from "../../src/secrets/recognize.js";
import { type Place, toMachinePath } from "../sandbox/layout.js";
import { listIfThere, readIfThere } from "../system/durable.js";
import { getInheritedEnvironment } from "../system/environment.js";
import { isWithin, resolveLinks } from "../system/paths.js";

/** Variables that say where code is loaded from or built to. */
const CODE_PLACES =
  /^(PATH|(PYTHON|NODE_|GO|GEM_|CLASS|MYPY|LD_LIBRARY_|DYLD_LIBRARY_|PKG_CONFIG_)PATH|PYTHONHOME|VIRTUAL_ENV|CONDA_PREFIX|UV_PROJECT(_ENVIRONMENT)?|PERL5LIB|RUBYLIB|GEM_HOME|BUNDLE_GEMFILE|GOWORK|GOBIN|CARGO_TARGET_DIR|INIT_CWD|OLDPWD|PROJECT_CWD|npm_config_local_prefix|npm_package_json)$/;
const CLUSTER_SETTINGS = /^(COUNTERSIGN_NATS|NATS_(?!SERVER$))/;

/** The shell and npm put the paths of the programs that started countersign into these variables. */
const STARTER_PATHS = /^(_$|npm_|NODE$)/;
const IN_PACKAGES = /\/(node_modules|\.?venv)(\/|$)/;

/**
 * Builds the environment for a process in a checkout. `root` is the user's checkout, and `link` lists what is linked
 * from there.
 */
export function buildCheckoutEnvironment(
  place: Place,
  root: string,
  link: readonly string[] = [],
): Record<string, string> {
  const env = getInheritedEnvironment();
  for (const name of Object.keys(env)) if (CLUSTER_SETTINGS.test(name)) delete env[name];
  // node:test sets this for a test's children. With it, `node --test` runs nothing and exits 0.
  delete env.NODE_TEST_CONTEXT;
  if (place.cwd !== root) relocateCodePaths(env, place.cwd, root);
  const isThere = (folder: string): boolean =>
    fs.existsSync(toMachinePath(place, resolveLinks(folder) ?? folder)) ||
    link.some((name) => isWithin(path.join(root, name), folder));
  for (const name of ["VIRTUAL_ENV", "CONDA_PREFIX"]) if (!isThere(env[name] ?? "/")) delete env[name];
  return env;
}

/** Lists the values that are paths of data, and not of code or packages, which `setup` provides. */
export function listDataPaths(env: Record<string, string>): string[] {
  const entries = Object.entries(env).filter(([name]) => !CODE_PLACES.test(name) && !STARTER_PATHS.test(name));
  return entries.map(([, value]) => value).filter((value) => path.isAbsolute(value) && !IN_PACKAGES.test(value));
}

/** Rewrites each path of code inside the user's checkout, for a checkout that is seen at another path. */
function relocateCodePaths(env: Record<string, string>, checkout: string, root: string): void {
  // Where home itself is the repository, or lies inside it, the user's tools are not the repository's code.
  const holdsHome = isWithin(root, os.homedir());
  const relocate = (original: string): string => {
    const real =
      path.isAbsolute(original) && !isWithin(root, original) ? (resolveLinks(original) ?? original) : original;
    return isWithin(root, real) && !isWithin(checkout, real) ? checkout + real.slice(root.length) : original;
  };
  const editable = findEditableFolders(env, root).map(relocate);
  for (const [name, value] of holdsHome ? [] : Object.entries(env))
    if (CODE_PLACES.test(name)) env[name] = value.split(path.delimiter).map(relocate).join(path.delimiter);
  if (editable.length > 0) env.PYTHONPATH = [env.PYTHONPATH || [], editable].flat().join(path.delimiter);
}

const editables = new Map<string, string[]>();

/** The folders of the user's checkout that an active Python environment imports from, after `pip install -e`. */
function findEditableFolders({ VIRTUAL_ENV, CONDA_PREFIX }: Record<string, string>, root: string): string[] {
  const prefix = VIRTUAL_ENV ?? CONDA_PREFIX;
  if (prefix === undefined || isWithin(root, prefix)) return [];
  const read = (file: string): string[] => {
    if (file.endsWith(".pth")) return readIfThere(file)?.split(/\r?\n/) ?? [];
    // setuptools maps each package to its own folder.
    const mapping = /__editable__.*finder\.py$/.test(file) ? /^MAPPING\b.*/m.exec(readIfThere(file) ?? "") : null;
    return Array.from(mapping?.[0].matchAll(/: '(\/[^']+)'/g) ?? [], ([, folder = ""]) => path.dirname(folder));
  };
  const folders =
    editables.get(root) ??
    listIfThere(path.join(prefix, "lib"))
      .map((python) => path.join(prefix, "lib", python, "site-packages"))
      .flatMap((packages) => listIfThere(packages).flatMap((name) => read(path.join(packages, name))))
      .filter((line) => isWithin(root, line));
  editables.set(root, folders);
  return [...new Set(folders)];
}

/** Setup and gates run code that is not approved yet, so they get no key or token but the declared ones. */
export function withoutUndeclaredKeys(env: Record<string, string>, declared: readonly string[] = []): typeof env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isKeyName(name) || declared.includes(name)));
}
