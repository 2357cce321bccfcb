// Real agent programs for the system tests: the project's own installs, at the versions that the docs name.
import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { ROOT } from "../../support/programs.js";

const PACKAGES = {
  claude: "@anthropic-ai/claude-code@2.1.358",
  codex: "@openai/codex@0.177.3",
  gemini: "@google/gemini-cli@0.72.0",
  opencode: "opencode-ai@1.19.5",
  pi: "@earendil-works/pi-coding-agent@0.74.2",
};

/** The path of an agent's program, installed on first use. */
export async function agentProgram(name) {
  const folder = path.join(ROOT, ".cache/agents", PACKAGES[name].replace(/[@/]/g, "_"));
  if (!fs.existsSync(folder)) {
    fs.mkdirSync(path.dirname(folder), { recursive: true });
    const draft = fs.mkdtempSync(`${folder}-`);
    fs.writeFileSync(path.join(draft, "package.json"), "{}");
    await execa("npm", ["install", "--prefix", draft, "--no-audit", "--no-fund", PACKAGES[name]], { cwd: draft });
    // Another test file may have been quicker.
    if (fs.existsSync(folder)) fs.rmSync(draft, { recursive: true });
    else fs.renameSync(draft, folder);
  }
  return path.join(folder, "node_modules/.bin", name);
}
