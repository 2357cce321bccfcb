import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readInstructions } from "../../../services/harnesses/instructions.js";
import { writeFiles } from "../../support/world.js";

test("instructions come from the root, the way to the task's files and their imports, each once, none from outside", () => {
  const top = fs.mkdtempSync(path.join(os.tmpdir(), "countersign-test-"));
  onTestFinished(() => fs.rmSync(top, { recursive: true }));
  const root = path.join(top, "tree");
  writeFiles(top, { "outside.md": "outside" });
  writeFiles(root, {
    "AGENTS.md": "See @docs/style.md and @../outside.md",
    "docs/style.md": "Back to @../AGENTS.md",
    "src/api/CLAUDE.md": "api",
    "src/web/AGENTS.md": "web",
  });
  fs.symlinkSync("AGENTS.md", path.join(root, "CLAUDE.md"));
  fs.symlinkSync("../../outside.md", path.join(root, "src/AGENTS.md"));
  const found = readInstructions(root, { files: ["src/api/**/*.js"] } as never);
  expect(found.map((one) => one.path)).toEqual(["AGENTS.md", "src/api/CLAUDE.md", "docs/style.md"]);
});
