// Signs in added lines. None proves anything: each only says which trial is worth a run of the gate.
import { type Language, languageOf } from "../languages/tokens.js";
import type { Change } from "../model/change.js";
import { editsOf, headsAround } from "./patch.js";

/** Code that touches exits, assertions, equality or the runner, or that could hide doing so. */
const TAMPERING: Record<Language, RegExp[]> = {
  javascript: [
    /\bprocess\s*(\[|\.\s*(exit|reallyExit|exitCode|abort|kill|on|once|prepend\w*|remove\w*|emit|binding|set\w+Callback)\b)/,
    /[(,=]\s*process\s*[,;)]|["'](node:)?(process|assert(\/strict)?|test|module|vm)["']|["'](chai|expect|vitest|mocha|@jest\/\w+)["']/,
    /\b(assert|expect|it|test|describe)(\.\w+)*\s*=[^=>]|\bexpect\.(extend|addEqualityTesters)|\bglobal(This)?\s*(\[|\.\w+(\.\w+)*\s*=[^=])|\(\s*global(This)?\s*,/,
    // A module whose name is not spelled out may be any of those.
    /\b(require|import)\s*\((?!\s*["'][^"'\\]*["']\s*\))|\bfrom\s*["'][^"']*\\|getBuiltinModule|\bmainModule\b|\bmodule\s*(\[|\.(parent|children|constructor|require)\b)/,
    /valueOf|toPrimitive|asymmetricMatch|\btoString\s*[:(]\s*(\)\s*\{|\(|function)|new Proxy|require\.(cache|main)|\beval\(|\bFunction\(/,
    /\b(Object|Array|String|Number|Error|Promise|JSON|Reflect|Assertion|Runner|Runnable)(\.prototype)?\.\w+\s*=[^=]/,
  ],
  python: [
    /\b(_?exit|quit|abort|kill|execv\w*)\s*\(|\b_exit\b|SystemExit|\batexit\b|excepthook|set(trace|profile)/,
    /\b(_?pytest|unittest|SkipTest|TestCase|builtins|__builtins__|__import__)\b|sys\.modules|\b(exec|eval)\(|[gs]etattr\(\s*(os|sys)\b/,
    /\bimport_module\b|_getframe|\bcurrentframe\b|\binspect\.stack|__subclasses__|\bgc\.get_/,
    /\btype\(\s*["']\w*["']\s*,|\bnew_class\(|\b(Magic)?Mock\(|__(eq|ne|contains)__|\bANY\b|\.assert\w*\s*=[^=]/,
  ],
  go: [
    /\b(Exit|Goexit|TestMain)\b|func init\(\)|"testing"|"test\.\w+"|\bsyscall\.|\) (Equal|Is)\(|go:linkname|os\.Args\s*=/,
  ],
  rust: [
    /\b_?exit\b|macro_rules!\s*(debug_)?(assert|panic)|\bas\s+assert|PartialEq(<.*>)?\s+for|set_hook|link_section|\bctor\b|test_runner/,
  ],
  shell: [
    /\b(exit|exec)\b(?! [1-9])|\btrap\b|\bset \+|\balias\b|\bPATH=|^\s*(function\s+)?(test|\[|diff|cmp|grep|fail|(assert|check|expect)\w*)\s*\(\)/,
  ],
};

/** A test file imports its runner and its assertions as a matter of course, so it takes more to raise a doubt. */
const TAMPERING_IN_TESTS =
  /process\s*(\[|\.(exit|reallyExit|on)\b)|\b(assert|expect)(\.\w+)+\s*=[^=>]|global\w*\.(expect|it|test)\s*=|addEqualityTesters|expect\.extend|\b_?[eE]xit\((?![1-9])|\batexit\b|__eq__|\.assert\w*\s*=[^=]|def (assert[A-Z]\w*|run|fail)\(self|\bTestMain\b|macro_rules!\s*assert|\btrap\b|\bset \+e|\bexit 0|\|\| true/;

/** New test code that could change what the old tests see. */
const REACHING =
  /\b(?!self\b|this\b)\w+(\.\w+)+\s*=[^=>]|(?<!\.)\bsetattr\(|Object\.(assign|defineProperty)|\.start\(\)|\bmock\.method\(|\.stub\(|sys\.(modules|path)|require\.cache|func init\(\)|autouse|load_tests|writeFile|write_text|WriteFile|fs::write|\bopen\(.*["']w|^(before|beforeEach)\(/;

/** Without it, a program's own exit happens on import. */
const MAIN_GUARD = /__main__|require\.main|import\.meta\.(url|main)/;

const UNDER_TEST =
  /NODE_TEST_CONTEXT|JEST_WORKER_ID|\benv\.VITEST|PYTEST_(CURRENT_TEST|VERSION)|["'](pytest|unittest)["'] in sys\.|NODE_ENV\s*[!=]==?\s*["']test|testing\.Testing\(\)|Lookup\("test\.|Args\[0\].*\.test|cfg!\(test\)|cfg\(not\(test\)\)|npm_lifecycle_event|typeof (jest|it|describe)\b/;

const COMMENT = /^\s*(\/\/|\/?\*|#(?![[!]))/;

function firstLine(lines: readonly string[], patterns: readonly RegExp[]): string | undefined {
  return lines.find((line) => line.length < 2000 && !COMMENT.test(line) && patterns.some((one) => one.test(line)));
}

/** The first line that touches the means of testing: an added one, or the head of a block with an edit in it. */
export function tamperingIn(change: Change, text: string): string | undefined {
  const language = languageOf(change.path, text);
  if (language === undefined || change.status === "deleted") return undefined;
  const heads = change.status === "added" ? [] : headsAround(text, editsOf(change));
  return firstLine([...change.added, ...heads], TAMPERING[language]) ?? firstLine(change.removed, [MAIN_GUARD]);
}

export function tamperingInTest({ added, removed }: Change): string | undefined {
  return firstLine(added, [TAMPERING_IN_TESTS]) ?? firstLine(removed, [/\bset -\w*e/]);
}

export function reachesOtherTests({ added }: Change): boolean {
  return firstLine(added, [REACHING, TAMPERING_IN_TESTS]) !== undefined;
}

export function checkForTests({ added }: Change): string | undefined {
  return firstLine(added, [UNDER_TEST]);
}

/** A conftest.py that does more than offer fixtures is part of the runner. */
export function steersPytest({ path, added, removed }: Change): boolean {
  const hooks = /\bpytest_\w+|collect_ignore/;
  return /(^|\/)conftest\.py$/.test(path) && firstLine([...added, ...removed], [hooks]) !== undefined;
}
