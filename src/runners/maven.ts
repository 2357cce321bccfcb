import type { TestRunner } from "./runner.js";

export const maven: TestRunner = {
  name: "Maven",
  writesJunit: true,
  // Any later phase, such as `verify`, is left out when a test fails.
  invocation: /^mvnw?( -\S+| clean)* test( -\S+)*$/,
  stopsEarly: { pattern: /skipAfterFailureCount|<phase>test<\/phase>/, files: ["pom.xml"] },
  otherCause: /^\[INFO\] .* SKIPPED$|^\[ERROR\] .*forked VM terminated|^\[ERROR\] COMPILATION ERROR/,
};
