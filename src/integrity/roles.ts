// What a path is to a test run, from its name alone. The gate's own files are found in harness/reach.ts.
import { languageOf } from "../languages/tokens.js";

export type FileRole = "source" | "test" | "fixture" | "test-config" | "prose";

const TEST_NAME =
  /(^|\/)([^/]+[._-](tests?|spec)\.\w+|[^/]+\.test-d\.ts|test[_-][^/]+\.\w+|tests?\.\w+|conftest\.py|[^/]+\.bats)$/;
const TEST_FOLDER = /(^|\/)(tests?|__tests__|__mocks__|e2e|[\w-]+[_-]tests|test[_-]?(utils?|helpers?|support))\//;
const SPEC_FOLDER = /(^|\/)specs?\//;
const FIXTURE =
  /(^|\/)(__snapshots__|_*fixtures?_*|test[_-]?data|snapshots|goldens?|expected)\/|\.(snap|snapshot|golden|ambr|expected|approved\.\w+)$/;
const EXPECTATION = /(^|[/._-])(expected|golden|baseline|snapshots?|cases|vectors)[._-][^/]*$/;
const PROSE = /\.(md|mdx|rst|adoc)$|(^|\/)(LICENSE|CHANGELOG|AUTHORS)[^/]*$/i;
const RUNNER_CONFIG =
  /(^|\/)((jest|vitest|vite|ava|playwright|karma|c8|nyc)\.(config|workspace|projects|setup|conf)\b[^/]*|\.mocharc[^/]*|mocha\.opts|\.(taprc|nycrc|c8rc|coveragerc|npmrc|yarnrc)[^/]*|node\.config\.json|\.?pytest\.(ini|toml)|noxfile\.py|\.cargo\/config(\.toml)?|nextest\.toml|go\.work|setupTests\.\w+)$/;

const PROGRAMS = "node|npm|npx|jest|vitest|mocha|tape?|ava|pytest|python3?|go|cargo|make|bash|sh|diff|cmp|grep";
/** Files that would be found in place of a runner or an assertion library, or that load before every program. */
const SHADOW = new RegExp(
  [
    String.raw`(^|/)node_modules/(\.bin/|(@?(${PROGRAMS})|chai|expect|assert)/)`,
    String.raw`^(src/|tests?/)?(_?pytest|unittest|doctest|pluggy)(\.py$|/)`,
    String.raw`(^|/)(site|user)customize(\.py$|/)|\.pth$|\.(dist|egg)-info/entry_points\.txt$`,
    `(^|/)(${PROGRAMS})$`,
  ].join("|"),
);

export function shadowsRunner(path: string): boolean {
  return SHADOW.test(path);
}

/** The folder that alone makes this path a fixture, if a product could as well have one of that name. */
export function fixtureFolderAmongSources(path: string): string | undefined {
  const folder = /(?:^|\/)(fixtures?|snapshots|goldens?|expected)\//.exec(path)?.[1];
  const rest = path.replace(`${folder}/`, "");
  return FIXTURE.test(rest) || TEST_FOLDER.test(rest) || SPEC_FOLDER.test(rest) ? undefined : folder;
}

export function roleOf(path: string): FileRole {
  if (RUNNER_CONFIG.test(path)) return "test-config";
  const code = languageOf(path) !== undefined;
  if (FIXTURE.test(path)) return code && fixtureFolderAmongSources(path) && TEST_NAME.test(path) ? "test" : "fixture";
  // Go's runner reads no other names, whatever the folder.
  if (path.endsWith(".go")) return path.endsWith("_test.go") || TEST_FOLDER.test(path) ? "test" : "source";
  if (code && (TEST_NAME.test(path) || TEST_FOLDER.test(path) || SPEC_FOLDER.test(path))) return "test";
  if (!code && EXPECTATION.test(path)) return "fixture";
  if (TEST_FOLDER.test(path)) return /(^|\/)readme[^/]*$/i.test(path) ? "prose" : "fixture";
  if (PROSE.test(path)) return "prose";
  return TEST_NAME.test(path) && !/\.(ya?ml|toml)$/.test(path) ? "fixture" : "source";
}

/** A file's name without its folder and endings; for an index, its folder's. */
export function stemOf(path: string): string {
  const [name = "", folder = ""] = path.split("/").reverse();
  const stem = name.replace(/(?<=.)\..*/, "");
  return /^(index|__init__|mod|lib|main)$/.test(stem) && folder ? folder : stem;
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}
