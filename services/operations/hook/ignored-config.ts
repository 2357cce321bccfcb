// A turn's base holds no ignored file, so the hook cannot use a config that git ignores.
import fs from "node:fs";
import path from "node:path";
import { CONFIG_NAMES } from "../../../src/config/schema.js";
import type { Repository } from "../../git/repository.js";

export async function explainIgnoredConfig({ root, git }: Repository): Promise<string | undefined> {
  const name = CONFIG_NAMES.find((one) => fs.existsSync(path.join(root, one)));
  if (name === undefined || (await git.runOrUndefined(["check-ignore", name])) === undefined) return undefined;
  return `git ignores ${name}, so the hook uses neither it nor its policies. Stop ignoring it; it need not be committed.`;
}
