// Reads the goal that `do` and `draft` take: a sentence, a file or an issue.
import fs from "node:fs";
import path from "node:path";
import { BadInput } from "../../../src/base/errors.js";
import { quoteForShell, toOneLine } from "../../../src/base/text/escape.js";
import { ISSUE_URL, type Issue } from "../../../src/model/issue.js";
import { type Goal, buildGoalFromIssue, buildGoalFromText } from "../../../src/plan/goals/goal.js";
import { findProject, openCodeHost, openHostOfIssue } from "../../code-hosts/projects.js";
import { readUserFile, toCanonicalPath } from "../../config/user-files.js";
import { findBranchRef, findTrackedBranch, findUsualRemote, listRemotes } from "../../git/remotes.js";
import type { Repository } from "../../git/repository.js";
import { type OperationOptions, ignoreNotice } from "../options.js";

export interface GoalOptions extends OperationOptions {
  /** A sentence, or the name of a file. */
  goal?: string;
  /** An issue's number or address. */
  issue?: string;
  signal?: AbortSignal;
}

const LOOKS_LIKE_FILE = /^\S+\.(md|markdown|txt|rst|ya?ml|jsonl?)$/i;

/** Takes `41`, `#41`, or an address as it is copied from a browser. */
function parseIssueName(typed: string): string | undefined {
  const name = typed.trim().replace(/^#(?=\d+$)|(?<=\d)\/?([?#].*)?$/g, "");
  return /^[1-9]\d*$/.test(name) || ISSUE_URL.test(name) ? name : undefined;
}

export async function readGoal(options: GoalOptions, repository: Repository): Promise<Goal> {
  const { cwd, goal, issue, onNotice: say = ignoreNotice } = options;
  if (goal !== undefined && issue === undefined) return buildGoalFromText(readGoalText(cwd, goal));
  if (issue === undefined || goal !== undefined)
    throw new BadInput('Give a goal, as "a sentence in quotes" or a file, or give --issue N, and not both.');
  const read = await fetchIssue(repository, issue, options.signal);
  if (!ISSUE_URL.test(read.url)) throw new BadInput(`--issue ${issue} is no issue, but ${read.url}. Check the number.`);
  say(`issue: ${toOneLine(read.title, 120)} (${read.url})`);
  if (!read.open) say("warning: that issue is closed.");
  return buildGoalFromIssue(read);
}

function readGoalText(cwd: string, goal: string): string {
  if (parseIssueName(goal) !== undefined)
    throw new BadInput(`${goal} looks like an issue. To read it, write: --issue ${quoteForShell(goal)}`);
  const file = path.resolve(cwd, goal);
  const isFile = goal.trim() !== "" && fs.existsSync(file);
  if (!isFile && LOOKS_LIKE_FILE.test(goal))
    throw new BadInput(`${goal}: there is no such file. Check the path, or say the goal in a sentence.`);
  const text = isFile ? readUserFile(toCanonicalPath(file), "goal") : goal;
  if (text.trim() === "") throw new BadInput(`${isFile ? goal : "The goal"} is empty. Say what is to be done.`);
  return text;
}

/** A number is looked up in the project that the current branch tracks. */
async function fetchIssue(repository: Repository, typed: string, signal?: AbortSignal): Promise<Issue> {
  const { git, root } = repository;
  const name = parseIssueName(typed);
  if (name === undefined) throw new BadInput(`--issue ${typed}: give an issue's number, such as 41, or its address.`);
  if (ISSUE_URL.test(name)) return (await openHostOfIssue(root, name, signal)).readIssue(name);
  const tracked = await findTrackedBranch(git, await findBranchRef(git, "HEAD"));
  const remote = tracked?.remote ?? findUsualRemote(await listRemotes(git));
  if (remote === undefined)
    throw new BadInput(`--issue ${typed}: this repository has no remote origin. Give the issue's whole address.`);
  return (await openCodeHost(root, await findProject(repository, remote), signal)).readIssue(name);
}
