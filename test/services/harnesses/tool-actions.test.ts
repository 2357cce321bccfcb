import { expect, test } from "vitest";
import { toBashActions, toGlobActions, toPatchActions } from "../../../services/harnesses/tool-actions.js";

const brief = (actions) => actions.map(({ tool, file_path }) => `${tool} ${file_path}`);

test("a patch is every path that it touches", () => {
  const patch = [
    "*** Begin Patch",
    "*** Add File: new.js",
    "+*** Delete File: only-text.js",
    "*** Update File: src/a.js\r",
    "@@\n-1\n+2",
    "*** Update File: old.js",
    "*** Move to: ../moved.js",
    "  *** Delete File: /etc/gone",
    "*** End Patch",
  ].join("\n");
  expect(brief(toPatchActions(patch, "pkg"))).toEqual([
    "Write pkg/new.js",
    "Edit pkg/src/a.js",
    "Delete pkg/old.js",
    "Write moved.js",
    "Delete /etc/gone",
  ]);
});

test("a patch that names no file is still judged", () => {
  expect(toPatchActions("nonsense")).toEqual([{ tool: "Edit", parameters: "nonsense" }]);
});

test.each([
  [undefined, "ls"],
  ["/repo", "ls"],
  ["/repo/my app", "cd 'my app' && ls"],
  ["..", "cd .. && ls"],
])("a command in the folder %s is %s", (folder, parameters) => {
  expect(toBashActions("ls", "/repo", folder)).toEqual([{ tool: "Bash", parameters }]);
});

test.each([
  ["src", "**/*.js", "src"],
  [".", "../../*.pem", "../../"],
  ["src", "/etc/*", "/etc/"],
])("a glob from %s for %s reads %s", (folder, pattern, place) => {
  expect(brief(toGlobActions(folder, pattern))).toEqual([`Read ${place}`]);
});
