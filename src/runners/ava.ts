import type { TestRunner } from "./runner.js";

export const ava: TestRunner = {
  name: "ava",
  configFiles: /(^|\/)ava\.(config|workspace|projects|setup|conf)\b[^/]*$/,
  command: /ava/,
  programs: ["ava"],
  packageJsonKeys: ["ava"],
  npmPackages: ["ava"],
};
