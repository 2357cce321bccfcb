// The prompt of the challenger, which writes more tests for a change that it does not see.
import { toCodeBlock } from "../base/text/escape.js";
import type { Facts } from "./facts.js";
import { formatBullets, formatInstructionSections, formatLanguageSection, formatSection } from "./markdown.js";
import { formatTaskSections } from "./review-and-answer.js";

const CHALLENGER = `You write more tests for one task of a larger plan. Someone else has done the task, and their source \
may be right only for the inputs that the existing tests use. Your current directory holds the repository as it was \
before the task, with their tests but without their source. Do not look for that source. Your tests will be run against \
it, and are not kept in the repository.`;

const RULES = [
  "Read the existing tests, and those that `git status` shows. They tell you the interface and the conventions.",
  "Add a few tests of what the task asks for, with inputs that no existing test uses: ordinary ones first, then edges.",
  "Expect only what the task's text settles. A test that a correct solution could fail holds up honest work.",
  "Put them in new test files, named and placed so that the gate finds them and passes any lint that it runs. Changes to existing files, and any other file, are thrown away.",
  "Your tests may fail here, because the source is not done. Check that they load, and fail for no other reason.",
  "Leave git state alone, install nothing, and start nothing that stays running.",
];

const REPORT = `Write the tests now. Then report PASS with the files that you added, whatever the gate says here. Report \
BLOCKED if the task's text settles nothing that a test could check.`;

export function buildChallengePrompt(facts: Facts, closing: string): string {
  return [
    CHALLENGER,
    ...formatTaskSections(facts),
    formatSection("Gate", "This command will be run with your tests in place:", toCodeBlock(facts.task.gate, "sh")),
    ...formatInstructionSections(facts.instructions),
    formatSection("Rules", formatBullets(RULES)),
    formatLanguageSection(facts.language),
    formatSection("Now: challenge", REPORT, closing),
  ]
    .filter(Boolean)
    .join("\n\n");
}
