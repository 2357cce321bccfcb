// Detects the commands that a repository seems to use. They are only suggested, because a gate is never guessed.
import { detectNode } from "./detect/node.js";
import type { Detected, Detector, Project } from "./detect/project.js";
import { detectPython } from "./detect/python.js";

function matchFile(file: string, detected: Detected): Detector {
  return ({ files }) => (files.includes(file) ? detected : undefined);
}

/** The first that finds anything decides. Each setup downloads, so that the gate needs no network. */
const DETECTORS: Detector[] = [
  detectNode,
  // A Python project may hold Rust or Go code, and then its lockfile shows that Python leads.
  (project) =>
    ["uv.lock", "poetry.lock"].some((file) => project.files.includes(file)) ? detectPython(project) : undefined,
  matchFile("Cargo.toml", { test: "cargo test --workspace", setup: "cargo fetch" }),
  // In a Go workspace, `./...` stops at the edge of each module.
  matchFile("go.work", { test: "go list -m -f '{{.Path}}/...' | xargs go test", setup: "go mod download" }),
  matchFile("vendor/modules.txt", { test: "go test ./..." }),
  matchFile("go.mod", { test: "go test ./...", setup: "go mod download" }),
  detectPython,
  matchFile("pom.xml", { test: "mvn -q test" }),
  matchFile("gradlew", { test: "./gradlew test" }),
  (project) => (/^test\s*:/m.test(project.read("Makefile") ?? "") ? { test: "make test" } : undefined),
];

export function detectCommands(project: Project): Detected {
  for (const detect of DETECTORS) {
    const detected = detect(project);
    if (detected) return detected;
  }
  return {};
}
