// Home is read-only in the sandbox, so package managers are pointed at caches of the role's own.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { listIfThere } from "../system/durable.js";
import { isWithin } from "../system/paths.js";
import { isMissing, listParents, lstatIfThere } from "../system/trees.js";

interface Cache {
  variable: string;
  /** The cache's path under the home folder when the variable is not set. */
  usual: string;
  /** The user's settings and downloads that are linked into the cache for reading. `*` stands for each entry. */
  shared?: string[];
  /** It is redirected only in a checkout that has this file. */
  when?: string;
  /** It is redirected only if the user has set the variable; otherwise it follows another. */
  ifSet?: true;
  /** It is redirected only if the user has no such folder, because the tool does not follow links to what is in it. */
  ifAbsent?: true;
}

const CACHES: readonly Cache[] = [
  { variable: "XDG_CACHE_HOME", usual: ".cache", shared: ["ms-playwright/*", "Cypress", "huggingface", "torch"] },
  { variable: "PLAYWRIGHT_BROWSERS_PATH", usual: "", shared: ["*"], ifSet: true },
  { variable: "npm_config_cache", usual: ".npm" },
  // npm warns about this one, so it is set only where pnpm is used.
  { variable: "npm_config_store_dir", usual: ".local/share/pnpm/store", when: "pnpm-lock.yaml" },
  { variable: "pnpm_config_store_dir", usual: ".local/share/pnpm/store", when: "pnpm-lock.yaml" },
  { variable: "PNPM_HOME", usual: ".local/share/pnpm", shared: [".tools/*/*"] },
  { variable: "YARN_GLOBAL_FOLDER", usual: ".yarn/berry" },
  { variable: "BUN_INSTALL_CACHE_DIR", usual: ".bun/install/cache" },
  { variable: "UV_TOOL_DIR", usual: ".local/share/uv/tools" },
  { variable: "UV_PYTHON_INSTALL_DIR", usual: ".local/share/uv/python", ifAbsent: true },
  { variable: "MISE_DATA_DIR", usual: ".local/share/mise", shared: ["installs/*/*", "plugins/*"] },
  { variable: "MISE_STATE_DIR", usual: ".local/state/mise", shared: ["trusted-configs/*"] },
  { variable: "GOPATH", usual: "go" },
  { variable: "CARGO_HOME", usual: ".cargo", shared: ["bin", "config.toml"] },
  { variable: "GRADLE_USER_HOME", usual: ".gradle", shared: ["init.d", "jdks"] },
  { variable: "NUGET_PACKAGES", usual: ".nuget/packages" },
  { variable: "PUB_CACHE", usual: ".pub-cache" },
  ...["GOCACHE", "GOMODCACHE", "PIP_CACHE_DIR", "UV_CACHE_DIR", "YARN_CACHE_FOLDER", "NPM_CONFIG_CACHE"].map(
    (variable) => ({ variable, usual: "", ifSet: true as const }),
  ),
];

/**
 * These tools tell projects apart by path, and every checkout has the same one. Left alone, they would share one
 * environment among all checkouts, or have a daemon build the checkout in which it was started.
 */
function separateCheckouts(): Record<string, string> {
  return {
    POETRY_VIRTUALENVS_IN_PROJECT: "true",
    PIPENV_VENV_IN_PROJECT: "1",
    HATCH_DATA_DIR: "/tmp/hatch",
    GRADLE_OPTS: `${process.env.GRADLE_OPTS ?? ""} -Dorg.gradle.daemon=false`.trim(),
  };
}

const prepared = new Set<string>();

/** The variables that point into `folder`, which is made if need be. A cache that is `writable` stays where it is. */
export function redirectPackageCaches(
  folder: string,
  checkout: string,
  writable: readonly string[],
): Record<string, string> {
  const fresh = fs.mkdirSync(folder, { recursive: true }) !== undefined || !prepared.has(folder);
  prepared.add(folder);
  const env = separateCheckouts();
  for (const { variable, usual, shared = [], when, ifSet, ifAbsent } of CACHES) {
    const chosen = process.env[variable];
    const users = chosen ?? path.join(os.homedir(), usual);
    if (ifAbsent && fs.existsSync(users)) continue;
    if ((ifSet && !path.isAbsolute(chosen ?? "")) || writable.some((one) => isWithin(one, users))) continue;
    if (when !== undefined && !fs.existsSync(path.join(checkout, when))) continue;
    const own = path.join(folder, variable.toLowerCase());
    env[variable] = own;
    for (const name of fresh ? shared.flatMap((pattern) => expandPattern(users, pattern)) : [])
      share(path.join(users, name), folder, path.join(path.basename(own), name));
  }
  if (fs.existsSync(path.join(checkout, "pom.xml")) && !writable.some((one) => isWithin(one, `${os.homedir()}/.m2`)))
    env.MAVEN_OPTS = `${process.env.MAVEN_OPTS ?? ""} -Dmaven.repo.local=${path.join(folder, "maven")}`.trim();
  return env;
}

/** The parts of a role's caches whose tools fetch or build again whatever is missing. */
const DOWNLOADS = new Set([
  ...`npm_config_cache pip_cache_dir uv_cache_dir yarn_cache_folder bun_install_cache_dir gocache gomodcache gopath/pkg
    cargo_home/registry cargo_home/git cargo_home/.global-cache cargo_home/.package-cache mise_state_dir`.split(/\s+/),
  ..."pip uv pypoetry pipenv virtualenv yarn pnpm node node-gyp composer go-build"
    .split(" ")
    .map((name) => `xdg_cache_home/${name}`),
]);

/** Whether a role's caches hold no file that an install may rely on, such as a browser or an interpreter. */
export function holdsOnlyDownloads(folder: string, within = ""): boolean {
  return listIfThere(path.join(folder, within)).every((entry) => {
    const name = path.join(within, entry);
    const stat = lstatIfThere(path.join(folder, name));
    return DOWNLOADS.has(name) || (stat?.isDirectory() ? holdsOnlyDownloads(folder, name) : !stat?.isFile());
  });
}

/** Lists what a pattern names in a folder. `*` leaves out a tool's own records, which start with `.` or `__`. */
function expandPattern(folder: string, pattern: string): string[] {
  let names = [""];
  for (const step of pattern.split("/")) {
    const folders = names.filter((name) => fs.existsSync(`${folder}/${name}/`));
    const list = (name: string): string[] =>
      step === "*" ? listIfThere(path.join(folder, name)).filter((entry) => !/^(\.|__)/.test(entry)) : [step];
    names = folders.flatMap((name) => list(name).map((entry) => path.join(name, entry)));
  }
  return names.filter((name) => fs.existsSync(path.join(folder, name)));
}

function share(target: string, folder: string, name: string): void {
  try {
    // Sandboxed code can write here, so a link on the way is removed and not followed.
    for (const parent of listParents(name).reverse())
      if (lstatIfThere(path.join(folder, parent))?.isSymbolicLink()) fs.unlinkSync(path.join(folder, parent));
    if (!isMissing(folder, name)) return;
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.symlinkSync(target, path.join(folder, name));
  } catch {
    // Another process has made the link meanwhile.
  }
}
