// What must not be stored is replaced by a marker when work is saved. The rest of the work is kept, and the marker,
// which survives every crash and retry, keeps the change from landing (I12).
import { LIMITS } from "../base/limits.js";
import type { Change } from "../model/change.js";
import { type Finding, deny } from "../model/findings.js";

export type Withheld = { secret: string } | "private-key" | "size" | "bulk" | "submodule" | "unencrypted";

const MARKER = /<countersign-withheld:(private-key|size|bulk|submodule|unencrypted|\$\w+)>/g;

export function buildMarker(what: Withheld): string {
  return `<countersign-withheld:${typeof what === "string" ? what : `$${what.secret.replace(/\W/g, "_")}`}>`;
}

export function refuseWithheld(what: Withheld, path: string): Finding {
  if (what === "size") {
    const limit = `${LIMITS.fileBytes / 2 ** 20} MiB`;
    const message = `${path} is past the limit of ${limit} for a changed file. Remove it, ignore it, or track it with Git LFS.`;
    return deny("size", message, { path, expected: `at most ${limit}`, actual: "a larger file" });
  }
  if (what === "bulk") {
    const limit = `${LIMITS.diffBytes / 2 ** 20} MiB`;
    const message = `With ${path}, the change's diff is past the limit of ${limit} of text. Ignore generated files, or split the task.`;
    return deny("size", message, { path, expected: `a diff of at most ${limit}`, actual: "a larger one" });
  }
  if (what === "submodule") {
    const submodule = path.replace(/\.withheld$/, "");
    const message = `Files inside the submodule ${submodule} were changed, which cannot land in this repository. Leave them as they are.`;
    return deny("scope", message, {
      path: submodule,
      expected: "no change inside a submodule",
      actual: `the diff in ${path}`,
    });
  }
  if (what === "unencrypted") {
    const message = `${path} would be stored as plain text, because its encrypting filter is not set up or was taken out of .gitattributes. Leave both as they are, or report BLOCKED so that a person can unlock the repository.`;
    return deny("secrets", message, { path, expected: "a file that its filter encrypts", actual: "plain text" });
  }
  const [actual, cure] =
    what === "private-key"
      ? ["a private key", "Read it from a file that git ignores, or generate it when it is needed."]
      : [`the value of ${what.secret}`, "Read it from the environment when it is needed."];
  return deny("secrets", `${path} holds ${actual}. ${cure}`, { path, expected: "no secret in the change", actual });
}

/** An objection to each marker that a change adds. No rule can be tuned to let one land. */
export function findWithheld(changes: readonly Pick<Change, "path" | "added" | "removed">[]): Finding[] {
  const findMarkers = (lines: readonly string[]): string[] =>
    lines.flatMap((line) =>
      line.includes("-withheld:") ? Array.from(line.matchAll(MARKER), ([, kind = ""]) => kind) : [],
    );
  return changes.flatMap(({ path, added, removed }) => {
    const [now, before] = [findMarkers(added), findMarkers(removed)];
    return [...new Set(now.length > before.length ? now : [])].map((kind) =>
      refuseWithheld(kind.startsWith("$") ? { secret: kind.slice(1) } : (kind as Withheld), path),
    );
  });
}
