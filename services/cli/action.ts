// The program that the GitHub Action runs. action.yml passes its inputs as variables.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { BadInput, EXIT } from "../../src/base/errors.js";
import { makePrintable, toCodeBlock } from "../../src/base/text/escape.js";
import { type Audit, formatAudit } from "../../src/projections/audit.js";
import { formatAnnotation, formatAnnotations, formatStepSummary } from "../../src/projections/github-check.js";
import { auditPullRequest } from "../operations/audit-pull-request.js";
import { mask } from "../secrets/known.js";
import { explainFailure } from "./failure.js";
import { runInterruptibly } from "./interrupts.js";
import { print } from "./output.js";

const runner = { ...process.env };
// The pull request's code inherits this environment. It gets neither the inputs nor the files that steer the job.
for (const name of Object.keys(runner)) {
  if (/^(INPUT_|ACTIONS_(ID_TOKEN|RUNTIME)_|GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$)/.test(name))
    delete process.env[name];
}

const readInput = (name: string): string | undefined => runner[`INPUT_${name}`]?.trim() || undefined;
const readLines = (name: string): string[] | undefined => readInput(name)?.split(/\s*\n\s*/);
const labels = { tests: readInput("TESTS_LABEL") ?? "", rules: readInput("RULES_LABEL") ?? "" };

function requireVariable(name: string): string {
  const value = runner[name];
  if (value) return value;
  throw new BadInput(`${name} is not set. Outside GitHub Actions, run \`countersign audit\`.`);
}

function appendTo(variable: string, text: string): void {
  if (runner[variable]) fs.appendFileSync(runner[variable], text);
}

/** The runner obeys any line of the log that looks like a command, and a gate's output could hold one. */
async function withoutCommands<T>(work: () => Promise<T>): Promise<T> {
  const token = randomUUID();
  print(`::stop-commands::${token}`);
  return work().finally(() => print(`::${token}::`));
}

/** The variable reads OWNER/REPOSITORY/PATH@REF. */
function findOwnWorkflow(): string | undefined {
  const [, repository, file] = /^([^/]+\/[^/]+)\/(.+?\.ya?ml)@/.exec(runner.GITHUB_WORKFLOW_REF ?? "") ?? [];
  return repository === runner.GITHUB_REPOSITORY ? file : undefined;
}

async function audit(signal: AbortSignal): Promise<number> {
  const eventFile = requireVariable("GITHUB_EVENT_PATH");
  const sarif = path.join(requireVariable("RUNNER_TEMP"), `countersign-${randomUUID()}.sarif`);
  const notices: string[] = [];
  function onNotice(line: string): void {
    notices.push(mask(line));
    print(mask(line));
  }
  const result = await withoutCommands(() =>
    auditPullRequest({
      ...{ cwd: process.cwd(), signal, onNotice, eventFile, sarif, labels, workflow: findOwnWorkflow() },
      ...{ gate: readInput("GATE"), setup: readInput("SETUP"), base: readInput("BASE") },
      ...{ files: readLines("FILES"), knownFailure: readLines("KNOWN_FAILURES") },
      onResult: (verdict: Audit) => print(formatAudit(verdict)),
    }),
  );
  for (const annotation of formatAnnotations(result, labels)) print(annotation);
  appendTo("GITHUB_STEP_SUMMARY", formatStepSummary(result, labels, notices));
  appendTo("GITHUB_OUTPUT", `status=${result.status}\nsarif=${sarif}\n`);
  return result.status === "approved" ? EXIT.ok : EXIT.gaps;
}

try {
  process.exitCode = await runInterruptibly(audit);
} catch (error) {
  const { message, exitCode } = explainFailure(error);
  const text = makePrintable(mask(message));
  print(formatAnnotation("error", text, { title: "countersign could not audit" }));
  appendTo("GITHUB_STEP_SUMMARY", `## countersign\n\n**Nothing was audited.**\n\n${toCodeBlock(text, "text")}\n`);
  appendTo("GITHUB_OUTPUT", "status=error\n");
  process.exitCode = exitCode;
}
