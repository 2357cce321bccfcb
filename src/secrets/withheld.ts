// What must not be stored is replaced by a marker when work is saved. The rest of the work is kept, and the marker,
// which survives every crash and retry, keeps the change from landing (I12).
import { LIMITS } from "../base/limits.js";
import { findAddedLine } from "../model/change-lines.js";
import type { Change } from "../model/change.js";
import { type Finding, deny } from "../model/findings.js";

export type Withheld =
  { secret: string } | { token: string } | "private-key" | "size" | "bulk" | "submodule" | "unencrypted";

const MARKER = /<countersign-withheld:(private-key|size|bulk|submodule|unencrypted|token:[\w-]+|\$\w+)>/g;

function nameKind(what: Withheld): string {
  if (typeof what === "string") return what;
  return "token" in what ? `token:${what.token}` : `$${what.secret.replace(/\W/g, "_")}`;
}

function parseKind(kind: string): Withheld {
  if (kind.startsWith("$")) return { secret: kind.slice(1) };
  return kind.startsWith("token:") ? { token: kind.slice("token:".length) } : (kind as Withheld);
}

export function buildMarker(what: Withheld): string {
  return `<countersign-withheld:${nameKind(what)}>`;
}

/** Names a secret without its value, and says what to do instead. */
function describeSecret(what: Extract<Withheld, object> | "private-key"): [actual: string, advice: string] {
  if (what === "private-key")
    return ["a private key", "Read it from a file that git ignores, or generate it when it is needed."];
  const advice = "Read it from the environment when it is needed.";
  if ("secret" in what) return [`the value of ${what.secret}`, advice];
  return [`a secret token (${what.token})`, `${advice} In a test or an example, use one with EXAMPLE in it.`];
}

export function refuseWithheld(what: Withheld, path: string, line?: number): Finding {
  if (what === "size") {
    const limit = `${LIMITS.fileBytes / 2 ** 20} MiB`;
    const message = `${path} is past the limit of ${limit} for a changed file.`;
    const advice = "Remove it, ignore it, or track it with Git LFS.";
    return deny("size", message, { advice, path, expected: `at most ${limit}`, actual: "a larger file" });
  }
  if (what === "bulk") {
    const limit = `${LIMITS.diffBytes / 2 ** 20} MiB`;
    const message = `With ${path}, the change's diff is past the limit of ${limit} of text.`;
    const advice = "Ignore generated files, or make a smaller change.";
    return deny("size", message, { advice, path, expected: `a diff of at most ${limit}`, actual: "a larger one" });
  }
  if (what === "submodule") {
    const submodule = path.replace(/\.withheld$/, "");
    const message = `Files inside the submodule ${submodule} were changed, which cannot land in this repository.`;
    return deny("scope", message, {
      advice: "Leave them as they are.",
      cure: "Make that change in the submodule's own repository.",
      path: submodule,
      expected: "no change inside a submodule",
      actual: `the diff in ${path}`,
    });
  }
  if (what === "unencrypted") {
    const message = `${path} would be stored as plain text, because its encrypting filter is not set up or was taken out of .gitattributes.`;
    return deny("secrets", message, {
      advice: "Leave both as they are, or report BLOCKED so that a person can unlock the repository.",
      cure: "Unlock the repository, so that its filter works, and `retry` the task.",
      path,
      expected: "a file that its filter encrypts",
      actual: "plain text",
    });
  }
  const [actual, advice] = describeSecret(what);
  const details = { path, ...(line !== undefined && { line }), expected: "no secret in the change", actual };
  const cure = "`retry` the task with a note that says where the program should get the value from.";
  return deny("secrets", `${path} holds ${actual}.`, { ...details, advice, cure });
}

/** An objection to each marker that a change adds. No rule can be tuned to let one land. */
export function findWithheld(changes: readonly Omit<Change, "status" | "addedAt">[]): Finding[] {
  const findMarkers = (lines: readonly string[]): string[] =>
    lines.flatMap((line) =>
      line.includes("-withheld:") ? Array.from(line.matchAll(MARKER), ([, kind = ""]) => kind) : [],
    );
  return changes.flatMap(({ path, patch, added, removed }) => {
    const [now, before] = [findMarkers(added), findMarkers(removed)];
    return [...new Set(now.length > before.length ? now : [])].map((kind) =>
      refuseWithheld(parseKind(kind), path, findAddedLine({ patch }, buildMarker(parseKind(kind)))),
    );
  });
}
