import type { TestRunner } from "./runner.js";

export const karma: TestRunner = {
  name: "karma",
  configFiles: /(^|\/)karma\.(config|workspace|projects|setup|conf)\b[^/]*$/,
};
