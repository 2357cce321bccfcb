// Builds the task as which people's commits are audited and recorded.
import { BadInput } from "../../src/base/errors.js";
import { escapePattern } from "../../src/base/paths/globs.js";
import { formatCount, listSome, shortenHash } from "../../src/base/text/clip.js";
import { toOneLine } from "../../src/base/text/escape.js";
import { DEFAULT_TIMEOUT, type Task, getTimeoutMs } from "../../src/model/task.js";
import { joinCommands } from "../../src/plan/import/commands.js";
import { type RunState, listLandedTasks, listTasks } from "../../src/state/state.js";
import { listFinalHiddenGates } from "./hidden-gates.js";

export interface Adoptable {
  commit: string;
  commits: readonly { author: string; email: string; message: string }[];
  paths: readonly string[];
}

/** The commits must keep green what is green: the final validation if it has passed, or else the landed tasks' gates. */
export function buildAdoptedTask(
  state: RunState,
  { commit, commits, paths }: Adoptable,
  flags: { gate?: string; changesTests?: boolean },
): Task {
  const landed = listLandedTasks(state).map(({ spec }) => spec);
  const green = state.validation.status === "passed" ? state.validation.commands : landed.map(({ gate }) => gate);
  const gate = joinCommands([...green, ...(flags.gate === undefined ? [] : [flags.gate])]);
  if (gate === undefined)
    throw new BadInput("No task has landed, so no gate is known to pass. Name one with --gate COMMAND.");

  const messages = commits.map(({ message }) => message);
  const authors = listSome([...new Set(commits.map(({ author }) => author))], 3);
  const subject = messages.length === 1 ? messages[0]?.split("\n")[0] : undefined;
  const title = toOneLine(subject || `${formatCount(commits.length, "commit")} by ${authors}`, 200);
  const trailers = [...new Set(commits.map(({ author, email }) => `Co-authored-by: ${author} <${email}>`))];
  const [longest] = landed.toSorted((a, b) => getTimeoutMs(b) - getTimeoutMs(a));
  return {
    id: `adopted-${shortenHash(commit)}`,
    title,
    // In a fork, the commits must wait for all the work that they were made on.
    needs: listTasks(state).flatMap((task) => (task.phase === "done" && task.commit !== null ? task.id : [])),
    files: paths.map(escapePattern),
    acceptance: [],
    gate,
    hidden_gate: joinCommands(listFinalHiddenGates(state)),
    changes_tests: flags.changesTests,
    allow_empty: true,
    agent: state.plan.repair?.agent,
    mode: "direct",
    attempts: 1,
    timeout: longest?.timeout ?? DEFAULT_TIMEOUT,
    // A fork lands the commits as one, with this message.
    commit: [...(subject ? [] : [title]), ...messages, trailers.join("\n")].join("\n\n"),
    items: [],
  };
}
