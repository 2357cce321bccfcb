import type { TestRunner } from "./runner.js";

export const playwright: TestRunner = {
  name: "playwright",
  configFiles: /(^|\/)playwright\.(config|workspace|projects|setup|conf)\b[^/]*$/,
};
