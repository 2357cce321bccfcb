import fs from "node:fs";
import * as z from "zod";
import { BadInput, describeError } from "../../src/base/errors.js";
import type { Audit } from "../../src/projections/audit.js";
import type { AcceptingLabels } from "../../src/projections/github-check.js";
import type { Git } from "../git/git.js";
import { openRepository, resolveCommit } from "../git/repository.js";
import { type AuditChangeOptions, auditChange } from "./audit.js";
import { ignoreNotice } from "./options.js";

export interface PullRequestOptions extends AuditChangeOptions {
  /** The file in which the runner describes the event that started the workflow. */
  eventFile: string;
  /** The path of the workflow that runs the audit, if it is in this repository. */
  workflow?: string;
  labels: AcceptingLabels;
}

const eventSchema = z.object({
  pull_request: z
    .object({
      base: z.object({ ref: z.string().optional(), sha: z.string() }),
      head: z.object({ sha: z.string() }),
      labels: z.array(z.object({ name: z.string() })).default([]),
    })
    .optional(),
});
type PullRequestEvent = NonNullable<z.infer<typeof eventSchema>["pull_request"]>;

function readPullRequest(file: string): PullRequestEvent | undefined {
  try {
    return eventSchema.parse(JSON.parse(fs.readFileSync(file, "utf8"))).pull_request;
  } catch (error) {
    throw new BadInput(`The workflow's event in ${file} cannot be read: ${describeError(error)}`);
  }
}

/** The event's own base can be older than what the pull request has merged in, so the branch comes first. */
async function findFetchedEnds(git: Git, { base, head }: PullRequestEvent): Promise<{ base: string; head: string }> {
  const branch = `refs/remotes/origin/${base.ref}`;
  const ends = { base: (await resolveCommit(git, branch)) ? branch : base.sha, head: head.sha };
  if (await git.runOrUndefined(["merge-base", "--end-of-options", ends.base, ends.head])) return ends;
  throw new BadInput(
    "The checkout lacks the pull request's history. Run on `pull_request`, and give actions/checkout `fetch-depth: 0`.",
  );
}

/** Audits the pull request that started a GitHub workflow, by the config and the policies of its base branch. */
export async function auditPullRequest(options: PullRequestOptions): Promise<Audit> {
  const { cwd, base, labels, workflow, onNotice = ignoreNotice } = options;
  const pullRequest = readPullRequest(options.eventFile);
  if (!pullRequest && base === undefined)
    throw new BadInput("No pull request started this workflow. Run it on `pull_request`, or give the input `base`.");
  const ends = pullRequest && (await findFetchedEnds((await openRepository(cwd)).git, pullRequest));
  function hasLabel(label: string, flag: string): boolean {
    const found = pullRequest?.labels.some(({ name }) => name.toLowerCase() === label.toLowerCase()) ?? false;
    if (found) onNotice(`the label "${label}" stands for ${flag}`);
    return found;
  }
  return auditChange({
    ...options,
    ...{ base: base ?? ends?.base, head: ends?.head, fromWorkflow: true },
    changesTests: hasLabel(labels.tests, "--changes-tests"),
    changesRules: hasLabel(labels.rules, "--changes-rules"),
    guarded: workflow === undefined ? [] : [workflow],
  });
}
