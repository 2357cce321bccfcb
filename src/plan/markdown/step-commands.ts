// The commands that a task's steps run, and what the steps expect of each.
import { toOneLine } from "../../base/text/escape.js";
import { isChecker, looksLikeCommand } from "../import/commands.js";
import { readExpectation, readExpectationInRemark } from "../import/expectation.js";
import { type Check, readCommandsInBlock } from "../import/gates.js";
import { listCodeSpans, readCheckbox, readLabel, withoutCode } from "./inline.js";
import { BULLET, type Line, sliceCodeBlock } from "./lines.js";
import { getHeadingText } from "./task-headings.js";

export const RUN = /^(?:(?:re ?)?run\b|verify\b|运行|执行|実行|실행|ejecutar|rodar)/;
const EXPECTED = /^(?:expect|预期|期望|期待|예상|esperado|attendu|erwartet)/;
export const STEP = /^(?:step|步骤|ステップ|paso|passo|étape|schritt) ?\d/i;

/** Whether a line says that its command passes, as in "Build: `make` — no errors". */
function saysItPasses(text: string): boolean {
  return (
    /` ?(?:[-–—]|->|→) /.test(text) &&
    listCodeSpans(text).every(isChecker) &&
    readExpectation(withoutCode(text)) === "pass"
  );
}

/** `endsFailing` says that the last tests to be run are meant to fail. */
export function readStepChecks(body: readonly Line[]): { checks: Check[]; acceptance: string[]; endsFailing: boolean } {
  const [checks, acceptance]: [Check[], string[]] = [[], []];
  /** The latest commands, which an `Expected:` line would be about. Unless `wanted`, they count only with one. */
  let latest: { checks: Check[]; wanted: boolean } = { checks: [], wanted: false };
  let [step, announced, endsFailing] = ["", false, false];
  const settle = (): void => {
    for (const check of latest.checks) {
      if (check.expected !== "pass" && /\bfails?\b|\bred\b|失败/i.test(step))
        check.expected = readExpectation(step) === "fail" ? "fail" : check.expected;
      if (!latest.wanted || /^git (?:add|commit)/.test(check.command)) continue;
      checks.push(check);
      if (isChecker(check.command) || check.expected === "pass") endsFailing = check.expected === "fail";
    }
    latest = { checks: [], wanted: false };
  };
  const found = (commands: { command: string; note: string }[], wanted: boolean): void => {
    settle();
    latest = {
      checks: commands.map(({ command, note }) => ({
        command,
        expected: readExpectationInRemark(note),
        declared: false,
      })),
      wanted,
    };
  };
  for (const [at, line] of body.entries()) {
    if (line.language !== undefined) {
      const commands = readCommandsInBlock(body, at);
      const verifying =
        /\b(?:run|verif|test|check|confirm|build)/i.test(step) && commands.every(({ command }) => isChecker(command));
      if (commands.length > 0) found(commands, announced || verifying);
      announced = false;
    }
    if (line.kind !== "text" && line.kind !== "heading") continue;
    const text = getHeadingText(line).replace(BULLET, "");
    const label = readLabel(text);
    if (STEP.test(text) || line.kind === "heading" || readCheckbox(line)) {
      settle();
      step = text;
      if (/\b(?:implement|pass|green)/i.test(text) && !/\bfail|\btests? for\b/i.test(text)) endsFailing = false;
    }
    if (label && EXPECTED.test(label.name)) {
      const next = body[at + 1];
      const note =
        label.value ||
        (next?.language === undefined
          ? (next?.text ?? "")
          : sliceCodeBlock(body, at + 1)
              .map((one) => one.text)
              .join(" "));
      for (const check of latest.checks) check.expected = readExpectation(note);
      latest.wanted = true;
      const about = latest.checks.map(({ command }) => `\`${toOneLine(command, 200)}\``).join(", ");
      if (note && readExpectation(note) !== "fail") acceptance.push(about ? `${about}: ${note}` : note);
    } else if (
      announced ||
      saysItPasses(text) ||
      RUN.test((label?.name ?? text.replace(/^step \S+ /i, "")).toLowerCase())
    ) {
      const value = announced ? text : (label?.value ?? text);
      const explicit = announced || label?.name === "run";
      const spans = listCodeSpans(value).filter((span, index) =>
        looksLikeCommand(span, explicit && index === 0 && value.startsWith("`")),
      );
      const commands = spans.length === 0 && explicit && looksLikeCommand(value, false) ? [value] : spans;
      const note =
        spans.length > 0 ? withoutCode(value.slice(value.indexOf("`"))).replace(/\b(?:and|then)\b/g, "") : "";
      const wrapped = /expected:\W*$/i.test(note) ? (body[at + 1]?.text ?? "") : "";
      if (commands.length > 0)
        found(
          commands.map((command) => ({ command, note: note + wrapped })),
          explicit || label !== undefined || commands.every(isChecker),
        );
      announced = commands.length === 0 && label?.value === "";
    }
  }
  settle();
  return { checks, acceptance, endsFailing };
}
