// npm and the programs like it, which run a package's scripts.
import type { TestRunner } from "./runner.js";

export const npm: TestRunner = {
  name: "npm",
  configFiles: /(^|\/)\.(npmrc|yarnrc)[^/]*$/,
  command: /(npm|pnpm|yarn|bun|deno)( run)? (test|nextest|check)/,
  programs: ["npm", "npx"],
  npmPackages: ["npm"],
};
