import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { findWayBack } from "../../../services/checkouts/ways-back.js";
import { World } from "../../support/world.js";

// In each text, ROOT is the user's checkout and ALIAS is a link to it. `->` makes a symbolic link.
test.each([
  ["link", "env/lib/a.pth", "ROOT/src\r\n", "src"],
  ["copy", "env/lib/a.pth", "ROOT\n", "."],
  ["copy", "env/lib/a.pth", "ALIAS/src\n", "src"],
  ["link", "env/lib/easy-install.pth", "../../src\n", "src"],
  ["copy", "env/lib/easy-install.pth", "../../src\n", undefined],
  ["copy", "env/lib/a.egg-link", "ROOT/src\n.", "src"],
  ["copy", "env/lib/__editable___a_finder.py", "MAPPING = {'a': 'ROOT/my lib'}\n", "my lib"],
  ["copy", "env/bin/tool", "#!ROOT/src/a.py\n", "src/a.py"],
  ["copy", "env/bin/tool", "#!ROOT/env/bin/tool\n", undefined],
  ["link", "env/@scope/a", "->../../src", "src"],
  ["copy", "env/@scope/a", "->../../src", undefined],
  ["copy", "env/a", "->ROOT/src/a.py", "src/a.py"],
  ["link", "env/a", "->nowhere", undefined],
  ["link", "env", "->src", "src"],
  ["copy", "env", 'SOURCE="ROOT/src"\n', "src"],
  ["link", "env/lib/direct_url.json", '{"url": "file://ROOT"}', undefined],
  ["link", "env/lib/a.pth", "ROOT-other/src\n", undefined],
])("%s of %s with %j points at %s", (key, name, template, target) => {
  const { repo, folder } = new World({ "src/a.py": "", "my lib/b.py": "" });
  const [file, alias] = [path.join(repo, name), path.join(folder, "alias")];
  fs.symlinkSync(repo, alias);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const text = template.replace("ROOT", repo).replace("ALIAS", alias);
  if (text.startsWith("->")) fs.symlinkSync(text.slice(2), file);
  else fs.writeFileSync(file, text);
  expect(findWayBack(repo, { [key]: ["env"] })).toEqual(target && { key, entry: "env", file: name, target });
});
