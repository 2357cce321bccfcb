import { formatProblem } from "../../../src/documents/problems.js";
import { agentNamed } from "../../../src/model/settings.js";
import { differencesText, staysDoneText } from "../../../src/projections/amendments.js";
import { commandFor } from "../../../src/projections/next-steps.js";
import { differencesBetween } from "../../../src/state/amendment.js";
import { openRepository } from "../../git/repository.js";
import { readPlanSource } from "../../inputs/inputs.js";
import { pinnedSource } from "../../inputs/plan-place.js";
import { rereadInputs } from "../../inputs/reread.js";
import { FileBlobs } from "../../log/file-blobs.js";
import { latestRunOf } from "../../operations/earlier.js";
import { sendDecision, whoDecides } from "../../operations/send-decision.js";
import { type Deciding, openForDecision, printOutcome } from "../deciding.js";
import type { RunOptions } from "../define.js";
import { printResult, say } from "../output.js";

/** The file's own run, if it has one: the latest of all may be another plan's. */
async function openRunOf(file: string): Promise<Deciding | undefined> {
  const repository = await openRepository(process.cwd());
  const own = await latestRunOf(repository, file);
  return own && { repository, ...own, by: await whoDecides(repository) };
}

export default async function amend(options: RunOptions & { dryRun?: boolean }, named: string): Promise<void> {
  const text = readPlanSource(named);
  const own = options.run === undefined ? await openRunOf(text.file) : undefined;
  const deciding = own ?? (await openForDecision(options));
  const { repository, files, state, by } = deciding;
  const { plan, format, problems } = await rereadInputs(state, { root: repository.root, files, source: text });
  for (const warning of problems) say(formatProblem(warning));
  for (const agent of new Set(plan.tasks.flatMap((task) => task.agent ?? []))) {
    if (agentNamed(state.settings, agent)) continue;
    say(`warning: the run's config has no agent "${agent}" yet. Go on with: ${commandFor(state, "resume")} --reload`);
  }

  const differences = differencesBetween(state.written, plan);
  const shown = [differencesText(state.written, plan, differences), staysDoneText(state, plan, differences)]
    .filter(Boolean)
    .join("\n\n");
  if (options.dryRun)
    return printResult(
      options,
      () => differences,
      () => shown,
    );
  await new FileBlobs(files.blobs).put(text.text);
  const source = pinnedSource(text, format, repository.root);
  const { events, live } = await sendDecision(files, {
    kind: "amend",
    by,
    source,
    plan,
    was: state.started.source.blob,
  });
  printOutcome(
    options,
    deciding,
    { events: events.filter(({ type }) => type !== "plan.amended"), live },
    shown,
    differences,
  );
}
