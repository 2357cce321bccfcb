import { test } from "vitest";
import { install } from "../../../src/policies/install.js";
import { testPolicy } from "../../../src/testing.js";

const withFiles = (action, ...files) => ({ name: `${action}, with ${files.join(" ")}`, action, task: { files } });

testPolicy(test, install, {
  allows: [
    "npm install",
    "pip install -r requirements.txt -e '.[dev]'",
    "cargo add --dry-run serde",
    withFiles("npm install zod", "package.json"),
    withFiles("npm install zod", "**"),
    withFiles("cd web/src && pnpm add zod", "web/**"),
    withFiles("npm --prefix web install zod", "web/package.json"),
    withFiles("pnpm --filter @acme/web add zod", "apps/web/**"),
    withFiles("yarn workspace web add zod", "apps/*/package.json"),
    withFiles("pip install httpx", "backend/requirements-dev.txt"),
    withFiles("uv add httpx", "pyproject.toml"),
    withFiles("cargo add --manifest-path core/Cargo.toml serde", "core"),
    withFiles("go get example.com/a", "go.mod"),
    { action: "npm install zod", alwaysAllow: ["package.json"] },
  ],
  denies: [
    { action: "npm install zod", findings: [{ message: /do not cover package\.json/ }] },
    "pip install -r requirements.txt httpx",
    withFiles("npm install zod", "web/package.json"),
    withFiles("npm install zod", "**", "!package.json"),
    withFiles("npm install zod", "Cargo.toml"),
    withFiles("pnpm --filter api add zod", "apps/web/**"),
    withFiles("cd .. && npm install zod", "**"),
    withFiles("npm install -g zod", "**"),
    withFiles("pip install --user httpx", "**"),
    withFiles("apt-get install jq", "**"),
  ],
});
