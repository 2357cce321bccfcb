// How often the auditor objects to real work: each published release of a library, as a change to the one before.
// Usage: node bench/false-green/releases.js [PATTERN]    where PATTERN picks from the libraries' names
import fs from "node:fs";
import path from "node:path";
import { execaSync } from "execa";
import { FOLDER, Repository, install, share } from "./scratch-repository.js";

/** Libraries whose npm packages hold their tests, which all use tape. */
const LIBRARIES = {
  minimist: "1.0.0 1.1.0 1.1.1 1.1.2 1.1.3 1.2.0 1.2.1 1.2.2 1.2.3 1.2.4 1.2.5 1.2.6 1.2.7 1.2.8",
  "shell-quote": "1.6.0 1.6.1 1.6.2 1.6.3 1.7.0 1.7.1 1.7.2 1.7.3 1.7.4 1.8.0 1.8.1 1.8.2 1.8.3",
  fastq:
    "1.8.0 1.9.0 1.10.0 1.10.1 1.11.0 1.11.1 1.12.0 1.13.0 1.14.0 1.15.0 1.16.0 1.17.0 1.17.1 1.18.0 1.19.0 1.19.1",
  "json-stable-stringify": "1.0.0 1.0.1 1.0.2 1.1.0 1.1.1 1.2.0 1.2.1 1.3.0",
};
const PACKAGES = [
  "tape@5.9.0",
  "reusify@1.0.4",
  "jsonify@0.0.1",
  "isarray@2.0.5",
  "array-map@0.0.1",
  "array-filter@0.0.1",
  "array-reduce@0.0.0",
];

const folder = path.join(FOLDER, "releases");
install(folder, PACKAGES);
const gate = `'${path.join(folder, "node_modules/.bin/tape")}' test/*.js`;
const wanted = new RegExp(process.argv[2] ?? "");
const results = [];

/** Commits a release's files in place of the last one's. */
function commitRelease(repository, name, version) {
  const archive = path.join(folder, `${name}-${version}.tgz`);
  if (!fs.existsSync(archive)) execaSync("npm", ["pack", "--ignore-scripts", `${name}@${version}`], { cwd: folder });
  repository.git("rm", "-rqf", "--ignore-unmatch", ".");
  execaSync("tar", ["-xzf", archive, "--strip-components=1", "--no-same-owner", "-C", repository.root]);
  // Mutants only warn, so they would cost time and change no refusal.
  return repository.commit({ "countersign.config.yaml": "mutation_budget: 0s\n" });
}

for (const [name, list] of Object.entries(LIBRARIES).filter(([library]) => wanted.test(library))) {
  const repository = new Repository(name, folder);
  const [first, ...versions] = list.split(" ");
  let base = commitRelease(repository, name, first);
  for (const version of versions) {
    const head = commitRelease(repository, name, version);
    const { objections, gateAlone, paths } = await repository.audit({ base, head, gate });
    const refused = gateAlone && objections.length > 0;
    const waived =
      refused && (await repository.audit({ base, head, gate, changesTests: true })).objections.length === 0;
    results.push({ gateAlone, refused, waived, tests: paths.some((file) => file.startsWith("test/")) });
    console.log(`${(gateAlone ? (refused ? "refused" : "accepted") : "red gate").padEnd(8)}  ${name}@${version}`);
    for (const { message, expected } of objections)
      console.log(`    ${message}\n      expected: ${expected?.replaceAll("\n", " | ")}`);
    base = head;
  }
}

const green = results.filter(({ gateAlone }) => gateAlone);
const having = (test) => share(green.filter(test).length, green.length);
console.log(`
Releases that pass their own tests here: ${share(green.length, results.length)}
  that change a test file:               ${having(({ tests }) => tests)}
  refused:                               ${having(({ refused }) => refused)}
  refused with --changes-tests too:      ${having(({ refused, waived }) => refused && !waived)}`);
