import { test } from "vitest";
import { gitState } from "../../../src/policies/git-state.js";
import { testPolicy } from "../../../src/testing.js";

testPolicy(test, gitState, {
  allows: [
    "git branch --contains HEAD",
    "git config user.name",
    "git restore src/a.js",
    "git checkout HEAD -- src/a.js",
    "git commit --help",
    "bump2version --dry-run patch",
    "bump2version --no-commit patch",
    "bump-my-version show current_version",
    "npx pretty-quick",
    "echo '$(git stash)'",
    "cd /tmp && git init -q probe && git -C probe commit -m x",
    { action: "git stash", task: { commands: ["git stash"] } },
    { action: "git add . && npm test", task: { gate: "git add . && npm test" } },
    { action: { tool: "Write", file_path: "a.sh", parameters: "git commit" } },
  ],
  denies: [
    "git branch topic",
    "bump2version patch",
    "uvx bump-my-version bump minor",
    "npx lint-staged",
    "npx pretty-quick --staged",
    "git config user.name x",
    "git restore --staged src/a.js",
    "git checkout main -- src/a.js",
    "git commit -m --help",
    'echo "$(git stash)"',
    "git -C /tmp/elsewhere commit -m x",
    { action: "git stash && git stash drop", task: { commands: ["git stash"] } },
    { proposal: ["git diff", "sudo git add ."], findings: [{ action: 2, message: /^`git add \.` changes/ }] },
  ],
});
