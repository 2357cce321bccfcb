// Drives any program that takes a prompt on standard input. Its calls are not audited, but its diff and the gate are.
import { readClosingBlock } from "../../src/briefs/closing-block.js";
import { KeptOutput } from "../process/output.js";
import { formatJsonClosing, readOutcomeFromText } from "./final-message.js";
import { type Harness, getAnswerKind, mayWrite } from "./harness.js";

// No line here is itself a closing block, so a program that echoes its prompt has not answered.
const CLOSING = `End your output with these lines, each label at the start of its line:

STATUS: <PASS, ISSUES or BLOCKED>
SUMMARY: <what you did, or why you could not>
FILES: <the paths that you changed, with commas between>
SHORTCUTS: <what passes the tests without doing the objective, one a line, or none>
VALIDATION: <the gate's command and its output>
CONCERNS: <one a line, or none>`;

export const textHarness: Harness = {
  closing: (facts) => (mayWrite(facts.phase) ? CLOSING : formatJsonClosing(facts)),

  async run(session) {
    const child = session.launch({
      argv: session.agent.command,
      env: { COUNTERSIGN_MODEL: session.brief.model ?? "" },
    });
    const lines = child.lines();
    child.write(`${session.brief.prompt}\n`);
    child.closeInput();
    // Only standard output is kept, because warnings on standard error would be read as the block's last field.
    const output = new KeptOutput();
    for await (const line of lines) output.add(Buffer.from(`${line}\n`));
    const { timedOut, exit } = await child.ended;
    if (timedOut || exit === null) return undefined;
    const { phase } = session.brief;
    if (!mayWrite(phase)) return exit === 0 ? readOutcomeFromText(getAnswerKind(phase), output.toText()) : undefined;
    const report = readClosingBlock(output.toText(), session.brief.task.gate);
    return report && { kind: "report", report };
  },
};
