import { BadInput, CannotGoOn } from "../../src/base/errors.js";
import { limitNotes } from "../../src/model/findings.js";
import {
  type CommitAudit,
  type HistoryAudit,
  formatCommitLine,
  summariseRules,
} from "../../src/projections/audit-history.js";
import { readCommit } from "../git/objects.js";
import { mask } from "../secrets/known.js";
import { type Judge, judgeCommit } from "./audit/judge.js";
import { type JudgeOptions, withPreparedAudit } from "./audit/prepare.js";
import { ignoreNotice } from "./options.js";

/** A commit that cannot be judged gets the status `error`, so that it does not cost the verdicts on the others. */
async function judgeAlone(judge: Judge, commit: string): Promise<CommitAudit> {
  const { parents, message } = await readCommit(judge.workspace.repository.git, commit);
  const subject = mask(message.split("\n", 1)[0] ?? "");
  try {
    if (parents[0] === undefined) throw new CannotGoOn("It has no parent to be compared with.");
    const { status, findings, recommendation, notes, paths } = await judgeCommit(judge, parents[0], commit);
    return { commit, subject, status, findings, recommendation, notes, paths };
  } catch (error) {
    if (!(error instanceof CannotGoOn) || judge.signal.aborted) throw error;
    return { commit, subject, status: "error", findings: [], notes: [mask(error.message)], paths: [] };
  }
}

/** Judges each first-parent commit of a range against its parent, oldest first. */
export async function auditEachCommit(options: JudgeOptions & { sarif?: unknown }): Promise<HistoryAudit> {
  const { onNotice = ignoreNotice } = options;
  if (options.sarif !== undefined)
    throw new BadInput("SARIF describes one version of the files, so --sarif does not go with --each. Use --json.");
  return withPreparedAudit({ ...options, each: true }, async ({ judge, range: { base }, head, notes }) => {
    const { git } = judge.workspace.repository;
    const listing = await git.run(["rev-list", "--first-parent", "--reverse", `${base.id}..${head}`]);
    const ids = listing.split("\n").filter(Boolean);
    const commits: CommitAudit[] = [];
    for (const id of ids) {
      const verdict = await judgeAlone(judge, id);
      commits.push(verdict);
      onNotice(`[${commits.length}/${ids.length}] ${formatCommitLine(verdict)}`);
    }
    return { base: base.id, head, commits, rules: summariseRules(commits), ...limitNotes(notes) };
  });
}
