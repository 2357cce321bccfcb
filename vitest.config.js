import { defineConfig } from "vitest/config";
import { SlowestFirst } from "./test/support/slowest-first.js";

const patient = { testTimeout: 240_000, hookTimeout: 300_000 };
const pure = ["test/{src,machines}/**/*.test.ts"];

export default defineConfig({
  test: {
    // Many tests mostly wait for processes, so two cores serve four.
    maxWorkers: 4,
    globalSetup: "test/support/programs.ts",
    sequence: { sequencer: SlowestFirst },
    projects: [
      // These keep no state, so they can share the modules that they load.
      { test: { ...patient, name: "pure", include: pure, isolate: false } },
      { test: { ...patient, name: "default", include: ["test/**/*.test.ts"], exclude: ["test/system/**", ...pure] } },
      { test: { ...patient, name: "system", include: ["test/system/**/*.test.ts"] } },
    ],
  },
});
