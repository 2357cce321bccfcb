// tox and nox, which run another runner in environments of their own.
import { restorePythonConfig } from "./config/python.js";
import type { TestRunner } from "./runner.js";

export const tox: TestRunner = {
  name: "tox",
  configFiles: /(^|\/)noxfile\.py$/,
  restoreConfig: (path, before, after) => restorePythonConfig(path, before, after, /testenv|^(tool\.)?tox/),
  command: /tox|nox/,
};
