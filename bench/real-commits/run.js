// Measures how often the auditor objects to real commits of other people's projects, each judged against its parent.
// docs/internals/measurements.md gives the method.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { auditChange } from "../../dist/services/operations/audit.js";
import { formatResult, formatSummary, nameOutcome } from "./outcomes.js";

const USAGE = `Usage: node bench/real-commits/run.js CLONES [options]
  CLONES              the folder that holds a clone of each repository of repositories.json, under its name
  --half NAME         only the half "tuning" or "unseen"
  --repository NAME   only this repository; it can be repeated
  --commit PREFIX     only this commit; it can be repeated
  --newest N          only the newest N commits of each repository
  --jobs N            how many audits run at a time (default: one for each core)
  --mutants DURATION  the time that each commit may spend on mutants (default: 0s, for none)
  --json FILE         save every verdict in this file`;

const OPTIONS = {
  half: { type: "string" },
  repository: { type: "string", multiple: true },
  commit: { type: "string", multiple: true },
  newest: { type: "string" },
  jobs: { type: "string", default: String(os.availableParallelism()) },
  mutants: { type: "string", default: "0s" },
  json: { type: "string" },
};

function stop(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  try {
    const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
    if (positionals.length !== 1) stop("Name one folder of clones.");
    for (const flag of ["jobs", "newest"]) {
      if (!/^[1-9]\d*$/.test(values[flag] ?? "1")) stop(`--${flag} must be a whole number above 0.`);
    }
    if (values.json && !fs.existsSync(path.dirname(values.json))) stop(`The folder of ${values.json} does not exist.`);
    return { ...values, clones: path.resolve(positionals[0]) };
  } catch (error) {
    return stop(error.message);
  }
}

/** Returns the repositories that the filters leave, each with the commits that they leave. */
function chooseRepositories({ half, repository: names, commit: prefixes = [""], newest = Infinity }) {
  const isChosen = (commit) => prefixes.some((prefix) => commit.startsWith(prefix));
  return JSON.parse(fs.readFileSync(new URL("repositories.json", import.meta.url), "utf8"))
    .filter((one) => half === undefined || one.half === half)
    .filter((one) => names === undefined || names.includes(one.name))
    .map((one) => ({ ...one, commits: one.commits.filter(isChosen).slice(0, Number(newest)) }))
    .filter((one) => one.commits.length > 0);
}

/** Checks a repository's clone, writes the config that judges it into `folder`, and returns the audits to make. */
function prepareAudits({ name, url, half, gate, link = [], commits }, { clones, mutants }, folder) {
  const cwd = path.join(clones, name);
  if (!fs.existsSync(cwd)) stop(`${cwd} is missing. It must be a clone of ${url}.`);
  const linked = link.map((entry) => path.join(cwd, entry));
  const missing = linked.find((entry) => !fs.existsSync(entry));
  if (missing) stop(`${missing} is missing. It must hold the packages that repositories.json lists for ${name}.`);
  const config = path.join(folder, `${name}.json`);
  fs.writeFileSync(config, JSON.stringify({ link: linked, mutation_budget: mutants, defaults: { gate } }));
  return commits.map((commit) => ({ repository: name, half, commit, cwd, config }));
}

async function auditCommit({ cwd, config, ...subject }) {
  try {
    const verdict = await auditChange({ cwd, config, base: `${subject.commit}^`, head: subject.commit });
    return { ...subject, outcome: nameOutcome(verdict), verdict };
  } catch (error) {
    return { ...subject, outcome: "error", error: error.message };
  }
}

const options = readArguments();
const repositories = chooseRepositories(options);
if (repositories.length === 0) stop("No listed commit matches these filters.");
const configs = fs.mkdtempSync(path.join(os.tmpdir(), "real-commits-"));
process.on("exit", () => fs.rmSync(configs, { recursive: true, force: true }));
const audits = repositories.flatMap((repository) => prepareAudits(repository, options, configs));

// The loops share one iterator, so each takes the next commit that is left.
const waiting = audits.entries();
const results = [];
await Promise.all(
  Array.from({ length: Number(options.jobs) }, async () => {
    for (const [index, audit] of waiting) {
      results[index] = await auditCommit(audit);
      if (results[index].outcome !== "approved") console.log(formatResult(results[index]));
      // A whole half takes long, so an interrupted run keeps the verdicts that it has.
      if (options.json) fs.writeFileSync(options.json, `${JSON.stringify(results.filter(Boolean), null, 2)}\n`);
    }
  }),
);

console.log(`\n${formatSummary(results)}`);
process.exitCode = results.some(({ outcome }) => outcome === "error" || outcome === "red gate") ? 1 : 0;
