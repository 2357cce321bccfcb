import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

const IO = ["fs", "fs/*", "child_process", "net", "http", "https", "os", "worker_threads", "timers", "timers/*"];

/** Imports go one way, services → machines → src, and only services does I/O. */
function pureLayer(folder, above) {
  const patterns = [
    { regex: `^(\\.\\./)+(${above.join("|")})/`, message: "Imports go one way: services → machines → src." },
    { group: [...IO.map((name) => `node:${name}`), "execa", "nats", "lowdb"], message: "I/O belongs in services/." },
  ];
  return {
    files: [`${folder}/**/*.ts`],
    rules: {
      "no-restricted-imports": ["error", { patterns }],
      "no-restricted-globals": ["error", "process", "setTimeout", "setInterval", "fetch"],
      "no-restricted-properties": [
        "error",
        { object: "Date", property: "now" },
        { object: "Math", property: "random" },
      ],
    },
  };
}

/** These run as processes of their own, so they have their own arguments, output and exit code. */
const HELPER_PROGRAMS = ["services/process/sweeper.ts", "services/policies/host.ts"];

/** A command may import one folder of services/, the rest of services/cli, and src/. */
function restrictCommandImports(folder) {
  const message = "A command only calls an operation and prints its result. Do the work in services/operations.";
  const regex = `^(?!\\.\\./[^./]|\\.\\./\\.\\./${folder}/|\\.\\./\\.\\./\\.\\./src/|node:os$)`;
  return { "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] };
}

export default defineConfig(
  { ignores: ["dist", ".cache"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["**/*.{ts,tsx}"], extends: [ts.configs.recommended] },
  {
    files: ["{src,machines,services}/**/*.{ts,tsx}"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
  },
  {
    files: ["services/**/*.ts"],
    // config-file.ts prints nothing itself. It keeps what a user's config prints out of standard output.
    ignores: ["services/cli/**", "services/config/config-file.ts", ...HELPER_PROGRAMS],
    rules: {
      "no-console": "error",
      "no-restricted-properties": [
        "error",
        ...["stdout", "stderr", "exit", "exitCode", "argv", "chdir"].map((property) => ({
          object: "process",
          property,
          message: "Only services/cli prints, exits and reads arguments. Return data, or take an option.",
        })),
      ],
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "CallExpression[callee.object.name='process'][callee.property.name=/^(on|once)$/][arguments.0.value!='exit']",
          message: "Only services/cli handles signals. Take an AbortSignal.",
        },
      ],
    },
  },
  { files: ["services/cli/commands/*.ts"], rules: restrictCommandImports("operations") },
  { files: ["services/cli/commands/ui.ts"], rules: restrictCommandImports("ui") },
  pureLayer("src", ["machines", "services"]),
  pureLayer("machines", ["services"]),
);
