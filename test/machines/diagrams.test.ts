import fs from "node:fs";
import { expect, test } from "vitest";
import { PAGE, diagramsPage } from "../../scripts/diagrams.js";

test("the docs' state diagrams are those of the machines", () => {
  expect(fs.readFileSync(PAGE, "utf8"), "Write them anew with: npm run diagrams").toBe(diagramsPage());
});
