import fc from "fast-check";
import { expect, test } from "vitest";
import { commandsIn } from "../../../src/index.js";
import { listRefusingRules } from "../../../src/policies/command-rules.js";
import { parseShell } from "../../../src/shell/parse.js";

const seeded = { seed: 1, numRuns: 500 };
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const listed = (line) => commandsIn(line).map(({ program, args }) => [program, ...args].join(" "));

test.each([
  [
    "A=1 env -u B timeout -s KILL 5 /bin/ls -l",
    ["env -u B timeout -s KILL 5 /bin/ls -l", "timeout -s KILL 5 /bin/ls -l", "ls -l"],
  ],
  [`g'i'"t" p\\ush`, ["git push"]],
  ["cat <<EOF\n$(a) \\$(b)\nEOF", ["a", "cat"]],
  ["cat <<'EOF'\n$(a)\nEOF", ["cat"]],
  ["[[ $(a) ]] && (( $(b) )) && c ${x:-$(d)}", ["a", "b", "d", "c …"]],
  ["for f in a ~/b; do rm $f $UNSET; done", ["rm a $UNSET", "rm ~/b $UNSET"]],
  ["mkdir src/{a,b}", ["mkdir src/a src/b"]],
  ["echo a b | xargs -I{} rm {}.o", ["echo a b", "xargs -I{} rm {}.o", "rm a.o", "rm b.o"]],
  ["uv run --frozen python -m pytest -x", ["uv run --frozen python -m pytest -x", "python -m pytest -x", "pytest -x"]],
  ["echo a > run.sh; sh run.sh", ["echo a", "sh run.sh", "a"]],
  ["command -v git", ["command -v git"]],
])("%j starts %j", (line, commands) => {
  expect(listed(line)).toEqual(commands);
});

/** Each puts a line where the shell would run it. */
const nestings = [
  (line) => `a && ${line}`,
  (line) => `a | { ${line}\n}`,
  (line) => `( ${line}\n)`,
  (line) => `a "$( ${line}\n)"`,
  (line) => `a <( ${line}\n)`,
  (line) => `x=$( ${line}\n)`,
  (line) => `if a; then ${line}\nfi`,
  (line) => `case a in b) ${line}\n;; esac`,
  (line) => `while a; do ${line}\ndone > log`,
  (line) => `sudo -u root bash -ec ${quoted(line)}`,
  (line) => `eval ${quoted(line)}`,
  (line) => `sh <<< ${quoted(line)}`,
  (line) => `find . -exec sh -c ${quoted(line)} \\;`,
];
const nested = (line) =>
  fc
    .array(fc.constantFrom(...nestings), { maxLength: 5 })
    .map((steps) => steps.reduce((inner, step) => step(inner), line));

test("a command is found however deeply it is nested", () => {
  fc.assert(
    fc.property(nested("git push"), (line) => void expect(listRefusingRules(line)).toEqual(["publish"])),
    seeded,
  );
});

test("quoted text is one argument, and never a command", () => {
  const text = fc.oneof(nested("git push"), fc.string());
  fc.assert(
    fc.property(text, (argument) => {
      expect(parseShell(`grep -e ${quoted(argument)}`)).toMatchObject({
        commands: [{ program: "grep", args: ["-e", argument] }],
        error: undefined,
      });
    }),
    seeded,
  );
});

test("no text makes a rule throw", () => {
  const pieces =
    `" ' \` $( ) \${ } { ( (( )) [[ ]] <<E E < > | & ; \n \\ $x x= -c -- - * if do done f() sh env xargs find -exec
    git npm rm cd curl python docker tar __proto__ constructor ⟦0⟧ ⟦`.split(/ +/);
  const line = fc.array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom("", " ", " ")), { maxLength: 14 });
  fc.assert(
    fc.property(line, (parts) => Array.isArray(listRefusingRules(parts.flat().join("")))),
    { ...seeded, numRuns: 2000 },
  );
});

test.each([
  ["substitutions", `${"$(".repeat(500)}a${")".repeat(500)}`],
  ["commands", "a;".repeat(1001)],
  ["loops", `${"for a in 1 2 3 4 5 6 7 8 9; do ".repeat(12)}((1))${"; done".repeat(12)}`],
])("a line with too many %s is refused, not followed (I11)", (_, line) => {
  expect(listRefusingRules(line)).toEqual(["unparsed"]);
});
