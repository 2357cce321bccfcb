// Detects the commands that a repository seems to use. They are only suggested, because a gate is never guessed.
import { isRecord } from "../documents/document.js";
import { parseAgentJson } from "../model/agent-output.js";

export interface Detected {
  test?: string;
  setup?: string;
}

const NODE_MANAGERS = [
  ["pnpm-lock.yaml", "pnpm test", "pnpm install --frozen-lockfile"],
  ["yarn.lock", "yarn test", "yarn install --frozen-lockfile"],
  ["bun.lock", "bun run test", "bun install --frozen-lockfile"],
  ["package-lock.json", "npm test", "npm ci"],
] as const;

const OTHERS: [file: string, Detected][] = [
  ["uv.lock", { test: "uv run pytest", setup: "uv sync" }],
  ["poetry.lock", { test: "poetry run pytest", setup: "poetry install" }],
  ["Cargo.toml", { test: "cargo test" }],
  ["go.mod", { test: "go test ./..." }],
  ["pytest.ini", { test: "python3 -m pytest" }],
  ["pyproject.toml", { test: "python3 -m pytest" }],
  ["setup.py", { test: "python3 -m pytest" }],
  ["pom.xml", { test: "mvn -q test" }],
  ["gradlew", { test: "./gradlew test" }],
];

/** `read` gives a file at the repository's root. */
export function detectCommands(read: (file: string) => string | undefined): Detected {
  const manifest = parseAgentJson(read("package.json") ?? "");
  const script = isRecord(manifest?.scripts) ? manifest.scripts.test : undefined;
  if (typeof script === "string" && !script.includes("no test specified")) {
    const install = (manifest?.dependencies ?? manifest?.devDependencies) ? "npm install --no-package-lock" : undefined;
    const [, test = "npm test", setup = install] = NODE_MANAGERS.find(([file]) => read(file) !== undefined) ?? [];
    return { test, setup };
  }
  const [, other] = OTHERS.find(([file]) => read(file) !== undefined) ?? [];
  return other ?? (/^test\s*:/m.test(read("Makefile") ?? "") ? { test: "make test" } : {});
}
