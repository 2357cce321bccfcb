import { expect, test } from "vitest";
import { readCommitMessages, readGateField } from "../../../src/plan/import/gates.js";
import { Notes } from "../../../src/plan/import/item.js";
import { readScope } from "../../../src/plan/import/paths.js";
import { planned } from "../../support/plans.js";

const gateOf = (body) => planned("p.md", `### Task 1: a\n\n${body}\n`).tasks[0].gate;

test.each([
  ["npm test", "PASS"],
  ["npm test", "no errors, 0 failures"],
  ["npm test", "PASS (the two that failed in step 2)"],
  ["pytest -q", "12 tests, and the table is printed"],
  ["cd web && pnpm lint", "clean"],
  ["pio test -e native", "通过"],
  ['grep -q "a || true" notes.txt', "exit 0"],
  ["test -f a || test -f b", "PASS"],
])("Run: %s, expecting %s, is a gate", (command, expected) => {
  expect(gateOf(`Run: \`${command}\`\nExpected: ${expected}`)).toBe(command);
});

test.each([
  ["npm test", "FAIL"],
  ["npm test", "compile error"],
  ["npm test", "all pass except two known failures"],
  ["npm test || true", "PASS"],
  ["npm test; echo done", "PASS"],
  ["npm test 2>&1 | head -20", "PASS"],
  ["grep -rn TODO src", "no matches"],
  ["node cli.js --help", "the usage"],
  ["cd /home/someone/app && npm test", "PASS"],
  ["cd ~/app && npm test", "PASS"],
  ["pytest <test file>", "PASS"],
  ["npm run dev", "starts with no errors"],
  ["npm install left-pad", "succeeds"],
  ["git push", "succeeds"],
  ["open the page and look", "PASS"],
])("Run: %s, expecting %s, is none", (command, expected) => {
  expect(gateOf(`Run: \`${command}\`\nExpected: ${expected}`)).toBe("default");
});

test("a step's title says what to expect when nothing else does", () => {
  expect(gateOf("**Step 2: Run it to see it fail**\n\nRun: `npm test`")).toBe("default");
});

test.each([
  ["npm test passes", "npm test"],
  ["Run `cargo test` and `cargo clippy`", "cargo test && cargo clippy"],
  ["- `cd a && make check`\n- `make check` succeeds", "( cd a && make check ) && make check"],
  ["```sh\ncd api\ngo test \\\n./...\n```", "cd api && go test ./..."],
  ["true", "true"],
  ["go test ./... Expected: all pass", "go test ./..."],
  ["Run: pytest -q. Expected: 3 pass", "pytest -q"],
  ["make build has no errors", "make build"],
  ["make check (all green)", "make check"],
  ["`make check` (covers the error cases)", "make check"],
  ["`make check` — failed loans are retried", "make check"],
  ["`make check`: the red test now passes", "make check"],
  ["`make check` fails", undefined],
  ["`make check` (red)", undefined],
  ["`make check` errors with a missing module", undefined],
  ["`make check` shows 2 failing tests", undefined],
  ["Run `make check` and see it fail", undefined],
  ["make check should fail", undefined],
  ["make check or make test", undefined],
  ["go over every shelf", undefined],
  ["test the login page", undefined],
  ["make sure it builds", undefined],
  ["`config.yaml` holds the port", undefined],
  ["MISSING - a later plan adds the test", undefined],
])("the field %j gives the gate %s", (text, gate) => {
  expect(readGateField("a", text, new Notes()).gate).toBe(gate);
});

test.each([
  ["Modify: `src/a.ts:10-20` (keep `b.ts` as it is)", ["src/a.ts"]],
  ["- Rename: `a.js` → `b.js`", ["a.js", "b.js"]],
  ["src/app/(shop)/[id]/page.tsx (new), Makefile", ["src/app/(shop)/[id]/page.tsx", "Makefile"]],
  ["Create: `db/<timestamp>_loans.sql` — the table", ["db/*_loans.sql"]],
  ["src\\win\\a.cs", ["src/win/a.cs"]],
  ["src/{a,b}.ts, docs/**", ["src/{a,b}.ts", "docs/**"]],
  ["a.js, docs/User Guide.md", ["a.js", "docs/User Guide.md"]],
  ["Read: `docs/a.md`", []],
])("the files in %j", (entry, files) => {
  expect(readScope([entry])).toEqual({ files, unclear: undefined });
});

test.each(["Modify: the callers", "`a.ts` and any others", "/Users/someone/app/a.ts", "a.js, src/lib b.js"])(
  "%j is no limit",
  (entry) => {
    expect(readScope([entry]).unclear).toBe(entry);
  },
);

test.each([
  ['git add . && git commit -am "say \\"hi\\""', 'say "hi"'],
  ["git commit -m 'one' -m 'two'", "one\n\ntwo"],
  ['git commit -m "$(cat <<\'EOF\'\none\n\n"two"\nEOF\n)"', 'one\n\n"two"'],
  ["git commit -m “curly”", "curly"],
])("the message of %j", (text, message) => {
  expect(readCommitMessages(text)).toEqual([message]);
});
