import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readInstructions } from "../../../services/harnesses/instructions.js";
import { writeFiles } from "../../support/world.js";

const FILES = {
  "AGENTS.md": "See @docs/style.md and @../outside.md",
  "docs/style.md": "Back to @../AGENTS.md",
  ".claude/rules/all.md": "---\nglobs: *.ts\npaths:\n  - **/*.go\n---\nall",
  ".claude/rules/more/js.md": '\ufeff---\r\npaths:\r\n  - "src/**/*.{js,ts}"\r\n---\r\njs',
  "src/api/CLAUDE.md": "api",
  "src/api/v2/AGENTS.md": "v2",
  "src/web/AGENTS.md": "web",
};

test("instructions come from the root, the rules, the way to the task's paths and imports, each once, none from outside", () => {
  const top = fs.mkdtempSync(path.join(os.tmpdir(), "countersign-test-"));
  onTestFinished(() => fs.rmSync(top, { recursive: true }));
  const root = path.join(top, "tree");
  writeFiles(top, { "outside.md": "outside" });
  writeFiles(root, FILES);
  fs.symlinkSync("AGENTS.md", path.join(root, "CLAUDE.md"));
  fs.symlinkSync("../../outside.md", path.join(root, "src/AGENTS.md"));
  const read = (task, approved = []) => {
    const { instructions, more_instructions } = readInstructions(root, Object.keys(FILES), { task, approved } as never);
    return [instructions.map((one) => one.path), more_instructions];
  };
  expect(read({ files: ["src/api/**/*.js"] })).toEqual([
    ["AGENTS.md", "src/api/CLAUDE.md", ".claude/rules/all.md", ".claude/rules/more/js.md", "docs/style.md"],
    ["src/api/v2/AGENTS.md"],
  ]);
  expect(read({}, [{ tool: "Edit", file_path: "src/web/a.css" }])).toEqual([
    ["AGENTS.md", "src/web/AGENTS.md", ".claude/rules/all.md", "docs/style.md"],
    [".claude/rules/more/js.md", "src/api/CLAUDE.md", "src/api/v2/AGENTS.md"],
  ]);
});
