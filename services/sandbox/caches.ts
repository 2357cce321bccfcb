// Home is read-only in the sandbox, so package managers are pointed at caches of the role's own.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { isWithin } from "../system/paths.js";

interface Cache {
  variable: string;
  /** The cache's path under the home folder when the variable is not set. */
  usual: string;
  /** The user's settings and downloads that are linked into the cache for reading. */
  shared?: string[];
  /** It is redirected only in a checkout that has this file. */
  when?: string;
  /** It is redirected only if the user has set the variable; otherwise it follows another. */
  ifSet?: true;
}

const CACHES: readonly Cache[] = [
  { variable: "XDG_CACHE_HOME", usual: ".cache", shared: ["ms-playwright", "Cypress", "huggingface", "torch"] },
  { variable: "npm_config_cache", usual: ".npm" },
  // npm warns about this one, so it is set only where pnpm is used.
  { variable: "npm_config_store_dir", usual: ".local/share/pnpm/store", when: "pnpm-lock.yaml" },
  { variable: "pnpm_config_store_dir", usual: ".local/share/pnpm/store", when: "pnpm-lock.yaml" },
  { variable: "YARN_GLOBAL_FOLDER", usual: ".yarn/berry" },
  { variable: "BUN_INSTALL_CACHE_DIR", usual: ".bun/install/cache" },
  { variable: "WORKON_HOME", usual: ".local/share/virtualenvs" },
  { variable: "GOPATH", usual: "go" },
  { variable: "CARGO_HOME", usual: ".cargo", shared: ["bin", "config.toml"] },
  { variable: "GRADLE_USER_HOME", usual: ".gradle", shared: ["init.d", "jdks"] },
  { variable: "NUGET_PACKAGES", usual: ".nuget/packages" },
  { variable: "PUB_CACHE", usual: ".pub-cache" },
  ...["GOCACHE", "GOMODCACHE", "PIP_CACHE_DIR", "UV_CACHE_DIR", "YARN_CACHE_FOLDER", "NPM_CONFIG_CACHE"].map(
    (variable) => ({ variable, usual: "", ifSet: true as const }),
  ),
];

const prepared = new Set<string>();

/** The variables that point into `folder`, which is made if need be. A cache that is `writable` stays where it is. */
export function redirectPackageCaches(
  folder: string,
  checkout: string,
  writable: readonly string[],
): Record<string, string> {
  const fresh = fs.mkdirSync(folder, { recursive: true }) !== undefined || !prepared.has(folder);
  prepared.add(folder);
  const env: Record<string, string> = {};
  for (const { variable, usual, shared = [], when, ifSet } of CACHES) {
    const chosen = process.env[variable];
    const users = chosen ?? path.join(os.homedir(), usual);
    if ((ifSet && chosen === undefined) || writable.some((one) => isWithin(one, users))) continue;
    if (when !== undefined && !fs.existsSync(path.join(checkout, when))) continue;
    const own = path.join(folder, variable.toLowerCase());
    env[variable] = own;
    for (const name of fresh ? shared : []) share(path.join(users, name), path.join(own, name));
  }
  if (fs.existsSync(path.join(checkout, "pom.xml")) && !writable.some((one) => isWithin(one, `${os.homedir()}/.m2`)))
    env.MAVEN_OPTS = `${process.env.MAVEN_OPTS ?? ""} -Dmaven.repo.local=${path.join(folder, "maven")}`.trim();
  return env;
}

function share(target: string, link: string): void {
  const holder = path.dirname(link);
  // Sandboxed code can write here, so a link of its making is not followed.
  if (!fs.existsSync(target) || fs.lstatSync(holder, { throwIfNoEntry: false })?.isDirectory() === false) return;
  try {
    fs.mkdirSync(holder, { recursive: true });
    fs.symlinkSync(target, link);
  } catch {
    // The link already exists.
  }
}
