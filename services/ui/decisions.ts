// Takes a decision from the page to the run.
import * as z from "zod";
import { BadInput } from "../../src/base/errors.js";
import { toOneLine } from "../../src/base/text/escape.js";
import { formatCommand } from "../../src/projections/next-steps.js";
import { approveTask } from "../operations/approve.js";
import { rejectTask } from "../operations/reject.js";
import { retryTask } from "../operations/retry.js";
import { type Api, findTaskByKey } from "./api.js";
import type { Choice, ChoiceReply } from "./routes.js";

const choiceSchema = z.strictObject({
  run: z.string(),
  task: z.string(),
  verb: z.enum(["approve", "reject", "retry"]),
  at: z.int(),
  words: z.string(),
}) satisfies z.ZodType<Choice>;

export async function takeChoice(api: Api, body: unknown): Promise<ChoiceReply> {
  const { repository } = api.source;
  if (!repository) throw new BadInput("This run was read from a file. Decide in the repository that has it.");
  const { data: choice, error } = choiceSchema.safeParse(body);
  if (error) throw new BadInput(`That is no decision: ${z.prettifyError(error)}`);
  const history = api.getHistory(choice.run);
  const state = history.getStateAt(choice.at);
  const task = findTaskByKey(state, choice.task);
  if (!task) throw new BadInput(`The run ${state.run} has no such task.`);

  // An approval covers what the page showed, and nothing that was asked since.
  const seen = task.phase === "waiting" ? task.waiting?.seq : undefined;
  if (seen === undefined && choice.verb !== "retry") throw new BadInput("At that event, the task waits for nobody.");
  const about = { cwd: repository.root, run: history.files.id, task: task.id, seen };
  const words = choice.words.trim() || undefined;
  const operations = {
    approve: () => approveTask(about),
    reject: () => rejectTask({ ...about, reason: words }),
    retry: () => retryTask({ ...about, note: words }),
  };
  const { live } = (await operations[choice.verb]()).view;
  const done = { approve: "Approved", reject: "Rejected", retry: "Reopened" }[choice.verb];
  const going = choice.verb === "reject" ? "It does not land." : "The run goes on with it.";
  const next = live ? going : `Go on with: ${formatCommand(state, "resume")}`;
  return { message: `${done} ${toOneLine(task.id, 200)}. ${next}` };
}
