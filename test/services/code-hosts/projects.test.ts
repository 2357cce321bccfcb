import { expect, test } from "vitest";
import { parseProjectAddress } from "../../../services/code-hosts/projects.js";

test.each([
  ["https://me:secret@github.com/team/app.git/", "https://github.com/team/app"],
  ["http://code.example:8080/group/sub/app", "http://code.example:8080/group/sub/app"],
  ["git@github.com:team/app.git", "git@github.com:team/app.git"],
  ["work:/team/app", "git@work:team/app.git"],
  ["ssh://git@gitlab.example:2222/group/sub/app.git", "git@gitlab.example:group/sub/app.git"],
  ["/srv/git/app.git", undefined],
  ["../app", undefined],
  ["file:///srv/git/app.git", undefined],
])("the remote %s is the project %s", (address, url) => {
  expect(parseProjectAddress(address)?.url).toBe(url);
});
