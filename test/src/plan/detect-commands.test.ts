import { expect, test } from "vitest";
import { parse } from "yaml";
import { detectCommands } from "../../../src/plan/detect-commands.js";
import { formatStarterPlan } from "../../../src/plan/starter.js";

const manifest = (fields = {}) => ({ "package.json": JSON.stringify({ scripts: { test: "vitest" }, ...fields }) });
const WORKSPACE = { "package.json": '{ "workspaces": ["p/*"] }', "p/a/package.json": manifest()["package.json"] };
const VENV = "python3 -m venv .venv && .venv/bin/pip install";
const IN_VENV = ".venv/bin/python -m pytest";

test.each([
  [manifest(), undefined, "npm test"],
  [
    { "package.json": `\uFEFF${manifest({ devDependencies: {} })["package.json"]}` },
    "npm install --no-package-lock",
    "npm test",
  ],
  [{ ...WORKSPACE, "package-lock.json": "" }, "npm ci", "npm test --workspaces --if-present"],
  [{ ...WORKSPACE, "pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile", "pnpm --recursive test"],
  [{ ...manifest({ packageManager: "npm@10.0.0" }), "yarn.lock": "", "package-lock.json": "" }, "npm ci", "npm test"],
  [{ ...manifest(), "yarn.lock": "# yarn lockfile v1" }, "yarn install --frozen-lockfile", "yarn test"],
  [{ ...manifest(), "yarn.lock": "#\r\n__metadata:\r\n" }, "yarn install --immutable", "yarn test"],
  [
    { ...manifest({ packageManager: "yarn@4.1.0" }), "yarn.lock": "" },
    "corepack yarn install --immutable",
    "corepack yarn test",
  ],
  [{ "uv.lock": "", "pyproject.toml": '[dependency-groups]\ndev = ["pytest"]' }, "uv sync", "uv run python -m pytest"],
  [
    { "uv.lock": "", "pyproject.toml": '[project.optional-dependencies]\ndev = ["pytest>=8"]' },
    "uv sync --extra dev",
    "uv run python -m pytest",
  ],
  [
    { "uv.lock": "", "Cargo.toml": "", "pyproject.toml": "[tool.uv.workspace]" },
    "uv sync --all-packages",
    "uv run --with pytest python -m pytest",
  ],
  [
    {
      "pyproject.toml":
        '[tool.poetry]\nname = "app"\n[tool.poetry.group.qa]\noptional = true\ndependencies.pytest = "*"',
    },
    "poetry install --no-root --with qa",
    "poetry run python -m pytest",
  ],
  [
    { "poetry.lock": "", "pyproject.toml": '[project]\nname = "My-App"', "src/my_app/__init__.py": "" },
    "poetry install && poetry run pip install pytest",
    "poetry run python -m pytest",
  ],
  [{ "pyproject.toml": '[project.optional-dependencies]\ntest = ["mock"]' }, `${VENV} -e '.[test]' pytest`, IN_VENV],
  [
    { "requirements.txt": "", "requirements-dev.txt": "", "test_a.py": "" },
    `${VENV} -r requirements.txt -r requirements-dev.txt pytest`,
    IN_VENV,
  ],
  [{ "pyproject.toml": "[broken" }, `${VENV} pytest`, IN_VENV],
  [{ "requirements.txt": "", Makefile: "test: all" }, undefined, "make test"],
  [{ "go.mod": "" }, "go mod download", "go test ./..."],
  [{ "go.work": "" }, "go mod download", "go list -m -f '{{.Path}}/...' | xargs go test"],
  [{ "Cargo.toml": "" }, "cargo fetch", "cargo test --workspace"],
  [manifest({ scripts: { test: 'echo "Error: no test specified"' } }), undefined, undefined],
])("%j: %s, then %s", (files, setup, gate) => {
  const found = detectCommands({ files: Object.keys(files), read: (file) => files[file], hasProgram: () => true });
  const plan = parse(formatStarterPlan(found));
  expect([plan.setup, plan.defaults?.gate]).toEqual([setup, gate]);
});
