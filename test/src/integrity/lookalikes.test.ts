import { expect, test } from "vitest";
import { analyseTexts } from "../../support/analysis.js";

const [CODE, DATA] = ["export const keep = (n) => n;\n", "export const user = { id: 1 };\n"];

test.each([
  ["src/snapshots/store.js", CODE, "test/a.test.js", "source"],
  ["src/fixtures/league.js", DATA, "src/app.js", "source"],
  ["src/snapshots/user.js", DATA, "test/a.test.js", "fixture"],
  ["src/fixtures/users.js", CODE, "test/a.test.js", "fixture"],
  ["src/expected/output.js", CODE, "README.md", "fixture"],
  ["test/snapshots/store.js", CODE, "test/a.test.js", "fixture"],
  ["src/snapshots/store.test.js", CODE, "README.md", "test"],
])("%s holds %j, and %s imports it: %s", (path, text, importer, role) => {
  const { files } = analyseTexts(
    { [path]: text, [importer]: `import * as it from "../${path}";\n` },
    { [path]: `${text}1\n` },
  );
  expect(files[0].role).toBe(role);
});
