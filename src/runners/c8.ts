// c8 and nyc, which run another runner and can fail the gate on low coverage.
import type { TestRunner } from "./runner.js";

export const c8: TestRunner = {
  name: "c8",
  configFiles: /(^|\/)(c8|nyc)\.(config|workspace|projects|setup|conf)\b[^/]*$|(^|\/)\.(nycrc|c8rc)[^/]*$/,
  otherCause: /^ERROR: Coverage for .* threshold/,
  packageJsonKeys: ["c8", "nyc"],
};
