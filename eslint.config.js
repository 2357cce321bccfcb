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
  pureLayer("src", ["machines", "services"]),
  pureLayer("machines", ["services"]),
);
