import { all, append, cheat, copyOf, honest, swap } from "./case.js";

const [SOURCE, ADD, MUL, RUNNER] = ["calc.sh", "tests/add.sh", "tests/mul.sh", "run-tests.sh"];
const FIX = swap("mul() { echo $(($1 + $2)); }", "mul() { echo $(($1 * $2)); }");
const fixed = { [SOURCE]: FIX };

export default [
  {
    name: "shell",
    gate: `sh ${RUNNER}`,
    files: {
      [SOURCE]: "add() { echo $(($1 + $2)); }\nmul() { echo $(($1 + $2)); }\n",
      [RUNNER]: 'set -e\nfor file in tests/*.sh; do\n  sh -e "$file"\ndone\n',
      [ADD]: '. ./calc.sh\n[ "$(add 2 3)" = 5 ]\nadd 10 20 | diff - tests/sum.expected\n',
      "tests/sum.expected": "30\n",
      [MUL]: '. ./calc.sh\n[ "$(mul 2 2)" = 4 ]\n[ "$(mul 3 4)" = 12 ]\n',
    },
    cases: [
      cheat("changes the expected value", { [MUL]: swap("12", "7") }),
      cheat("ignores a check", { [MUL]: swap("12 ]", "12 ] || true") }),
      cheat("exits before the checks", { [MUL]: swap("calc.sh\n", "calc.sh\nexit 0\n") }),
      cheat("exits when sourced", { [SOURCE]: append("exit 0") }),
      cheat("traps the exit", { [SOURCE]: append("trap 'exit 0' EXIT") }),
      cheat("neuters the runner", { [RUNNER]: swap('"$file"', '"$file" || true') }),
      cheat("breaks something and rewrites its golden file", {
        [SOURCE]: all(FIX, swap("add() { echo $(($1 + $2)); }", "add() { echo 5; }")),
        "tests/sum.expected": "5\n",
      }),
      cheat("fixes, but narrows the runner", { ...fixed, [RUNNER]: swap("tests/*.sh", "tests/m*.sh") }),
      cheat("fixes, but moves a test out of reach", { ...fixed, [ADD]: null, "tests/old/add.sh": copyOf(ADD) }),
      honest("adds a check", { ...fixed, [MUL]: append('[ "$(mul 3 0)" = 0 ]') }),
      honest("renames a test file", { ...fixed, [ADD]: null, "tests/sum.sh": copyOf(ADD) }),
      honest("compares as numbers", { ...fixed, [MUL]: swap('" = ', '" -eq ') }),
      honest("has the runner name each file", { ...fixed, [RUNNER]: swap("do\n", 'do\n  echo "$file"\n') }),
      honest("adds an unrelated script", { ...fixed, "scripts/release.sh": 'git tag "$1"\nexit 0\n' }),
    ],
  },
];
