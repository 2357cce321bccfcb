import { test } from "vitest";
import { publish } from "../../../src/policies/publish.js";
import { testPolicy } from "../../../src/testing.js";

testPolicy(test, publish, {
  allows: [
    "git stash push",
    "npm publish --dry-run",
    "npm run release:check",
    "cat scripts/deploy.sh",
    "ls deploy",
    "aws s3 cp s3://bucket/a .",
    "gh api repos/a/b",
    "curl -d a=1 localhost:3000",
  ],
  denies: [
    "git push",
    "npm publish",
    "npm run release",
    "sh scripts/deploy.sh",
    "some-platform deploy",
    "aws s3 cp a s3://bucket/",
    "gh api repos/a/b/issues -f title=x",
    "curl -d a=1 https://localhost.example.com",
    `node -e 'require("child_process").execSync("git push")'`,
  ],
});
