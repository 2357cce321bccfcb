import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findForbiddingRule } from "../../../services/harnesses/codex-rules.js";
import { chooseSandbox, chooseSettings, formatSettings } from "../../../services/harnesses/codex-settings.js";
import { readPersonalInstructions } from "../../../services/harnesses/instructions.js";
import { buildPermissions } from "../../../services/harnesses/opencode-permissions.js";
import { collectSetting, mergeSettings, readSettingsFiles } from "../../../services/harnesses/settings-files.js";
import { findAgentSpec } from "../../../src/agents/index.js";
import { writeFiles } from "../../support/world.js";

const BRIEF = { task: { gate: "make docs" }, approved: [] };

/** Writes files under `home/`, `root/` and `base/`, and reads them as one agent's settings. */
function readSettings(agent, files, tracked = []) {
  const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "countersign-test-")));
  onTestFinished(() => fs.rmSync(top, { recursive: true }));
  writeFiles(top, files);
  const unset = { CLAUDE_CONFIG_DIR: undefined, CODEX_HOME: undefined, XDG_CONFIG_HOME: undefined };
  const variables = { HOME: `${top}/home`, OPENCODE_CONFIG: undefined, ...unset };
  const places = { variables, root: `${top}/root`, base: `${top}/base`, tracked };
  return { top, settings: readSettingsFiles(findAgentSpec(agent).settings, places) };
}

test("restrictions hold from every file, and a login only from the user's own", () => {
  const files = {
    "home/.claude/settings.json": '\ufeff{ "model": "opus", "permissions": { "deny": ["Read(a)"] }, } // mine',
    "base/.claude/settings.json": '{ "env": { "X": "1" }, "permissions": { "deny": ["Read(b)"] } }',
    "root/.claude/settings.json": '{ "apiKeyHelper": "x", "permissions": { "deny": ["Read(c)"] } }',
    "root/.claude/settings.local.json": '{ "model": "sonnet" }',
  };
  const { settings } = readSettings("claude", files);
  expect(collectSetting(settings, "permissions.deny")).toEqual(["Read(a)", "Read(b)", "Read(c)"]);
  expect(mergeSettings(settings)).toEqual({ model: "sonnet", "permissions.deny": ["Read(c)"] });
  expect(mergeSettings(readSettings("claude", files, [".claude/settings.local.json"]).settings).model).toBe("opus");
});

test("a file that cannot be read is named, unless it is only in a commit", () => {
  expect(() => readSettings("claude", { "root/.claude/settings.json": '{\n"a" 1}' })).toThrow(/settings.json.*line 2/);
  expect(readSettings("claude", { "base/.claude/settings.json": "{" }).settings).toEqual([]);
});

test("a link among the user's instructions does not lead into the repository (I7)", () => {
  const { top } = readSettings("claude", {
    "root/plan.md": "hidden",
    "home/rules/a.md": "a @~/none.md @../b.md",
    "home/b.md": "b",
  });
  fs.symlinkSync(`${top}/root/plan.md`, `${top}/home/rules/plan.md`);
  const found = readPersonalInstructions([`${top}/home/rules`], [`${top}/root`], { task: {} } as never);
  expect(found.map((one) => path.basename(one.path))).toEqual(["a.md", "b.md"]);
});

test("Codex's rules forbid a command wherever it stands in a line", () => {
  const { settings } = readSettings("codex", {
    "root/.codex/rules/team.rules": `# prefix_rule(pattern = ["ls"], decision = "forbidden")
prefix_rule(
    pattern = ["git", ['push', "fetch"]],  # both
    decision = "forbidden",
    justification = "Work offline (always).",
    match = ["git push"],
)
prefix_rule(pattern = ["npm"])
prefix_rule(pattern=["make", ["db", "docs"]], decision="prompt")
prefix_rule(pattern = [TOOL], decision = "forbidden")`,
  });
  expect(settings[0].ignored).toEqual(["rule.allow", "rule.computed"]);
  const judge = (line) => findForbiddingRule({ settings, brief: BRIEF } as never, line);
  expect(judge("ls && bash -c 'git fetch -q'")).toMatch(/`git fetch`.*Work offline \(always\)/);
  expect(judge("make db")).toContain("`make db`");
  expect(judge("git log; echo git push; uv run git push; make docs")).toBeUndefined();
});

test("Codex gets the user's store and provider, with no token on its command line", () => {
  const choose = (config, command = []) => {
    const { settings } = readSettings("codex", { "home/.codex/config.toml": config });
    return formatSettings(chooseSettings({ settings, agent: { command }, addVariables() {} } as never)).join(" ");
  };
  expect(choose("")).not.toContain("credentials_store");
  expect(choose('cli_auth_credentials_store = "keyring"')).toContain('cli_auth_credentials_store="keyring"');
  expect(choose('model = "a"', ["codex", "-c", 'model="b"'])).not.toContain("model=");
  expect(choose('[model_providers.own]\nexperimental_bearer_token = "dummy"')).toContain(
    'model_providers={"own"={"env_key"="CODEX_PROVIDER_0_TOKEN"}}',
  );
});

test("in Codex's own sandbox, as on a Mac, package managers can write their caches", () => {
  const { top } = readSettings("codex", {});
  const session = { brief: { phase: "execute" }, caches: `${top}/caches`, tree: top, writable: ["/var/build"] };
  const { args, env } = chooseSandbox(session as never, "darwin");
  expect(args).toContain(`sandbox_workspace_write.writable_roots=["${top}/caches","/var/build"]`);
  expect(env.GOPATH).toBe(`${top}/caches/gopath`);
});

test("opencode keeps each denial with its exceptions, and gains no tool", () => {
  const { settings } = readSettings("opencode", {
    "home/.config/opencode/opencode.json": '{ "tools": { "write": false }, "permission": { "webfetch": "allow" } }',
    "base/opencode.json":
      '{ "permission": { "read": { "*": "ask", "*.key": "ask" }, "bash": { "*": "deny", "npm *": "allow" } } }',
  });
  expect(JSON.stringify(buildPermissions(["read", "edit", "bash"], { settings, brief: BRIEF } as never))).toBe(
    '{"read":{"*":"allow","*.key":"deny"},"edit":{"*":"deny"},"bash":{"*":"deny","npm *":"allow"}}',
  );
});
