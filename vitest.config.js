import { defineConfig } from "vitest/config";

const patient = { testTimeout: 240_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    // Many tests mostly wait for processes, so two cores serve four.
    maxWorkers: 4,
    globalSetup: "test/support/programs.ts",
    projects: [
      { test: { ...patient, name: "default", include: ["test/**/*.test.ts"], exclude: ["test/system/**"] } },
      { test: { ...patient, name: "system", include: ["test/system/**/*.test.ts"] } },
    ],
  },
});
