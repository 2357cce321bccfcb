import { execaSync } from "execa";

/** Lists where a test repository holds a text. It searches the runs' files and every git object, reachable or not. */
export function placesHolding(world, text) {
  const files = execaSync("grep", ["-rlF", "-e", text, `${world.repo}/.git/countersign`], { reject: false }).stdout;
  const objects = world.git("cat-file", "--batch-all-objects", "--batch").includes(text) ? ["a git object"] : [];
  return [...files.split("\n").filter(Boolean), ...objects];
}
