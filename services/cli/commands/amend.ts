import { agentNamed } from "../../../src/config/settings.js";
import { formatProblem } from "../../../src/documents/problems.js";
import { differencesBetween } from "../../../src/people/amendment.js";
import { differencesText, staysDoneText } from "../../../src/projections/amendments.js";
import { commandFor } from "../../../src/projections/next-steps.js";
import { FileBlobs } from "../../log/file-blobs.js";
import { sendDecision } from "../../people/send.js";
import { readPlanSource } from "../../runs/inputs.js";
import { amendedSource, rereadInputs } from "../../runs/reread.js";
import { openForDecision, printOutcome } from "../deciding.js";
import type { RunOptions } from "../define.js";
import { printResult, say } from "../output.js";

export default async function amend(options: RunOptions & { dryRun?: boolean }, named: string): Promise<void> {
  const text = readPlanSource(named);
  const deciding = await openForDecision(options);
  const { repository, files, state, by } = deciding;
  const { plan, format, problems } = await rereadInputs(state, { root: repository.root, files, source: text });
  for (const warning of problems) say(formatProblem(warning));
  for (const agent of new Set(plan.tasks.flatMap((task) => task.agent ?? []))) {
    if (agentNamed(state.settings, agent)) continue;
    say(`warning: the run's config has no agent "${agent}" yet. Go on with: ${commandFor(state, "resume")} --reload`);
  }

  const differences = differencesBetween(state.written, plan);
  const shown = [differencesText(state.written, plan, differences), staysDoneText(state, differences)]
    .filter(Boolean)
    .join("\n\n");
  if (options.dryRun)
    return printResult(
      options,
      () => differences,
      () => shown,
    );
  await new FileBlobs(files.blobs).put(text.text);
  const source = amendedSource(text, format, repository.root);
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
