// Whether a task may change the manifest that a package manager's command would write.
import path from "node:path";
import { matchesAny, tidyPattern } from "../../base/paths/globs.js";
import { getBaseName, resolvePath } from "../../shell/command.js";
import type { Invocation } from "../../shell/tools.js";
import { classifyPath } from "./classify-path.js";
import type { CommandContext } from "./rule.js";

/** The member of a workspace that the command picks, by the last part of its name or path. */
function findWorkspaceMember({ options, args }: Invocation): string | undefined {
  const named = args[0] === "workspace" ? args[1] : options.getValue("-w --workspace --filter -F -p --package");
  return named && getBaseName(named);
}

/** `manifests` are globs, of which the first is a plain name. */
export function coversManifest(command: Invocation, manifests: string[], context: CommandContext): boolean {
  const { options, cwd, tool } = command;
  const named = options.getValue("--prefix -C --cwd --dir --directory --project");
  const folder = resolvePath(cwd, named ?? path.posix.dirname(options.getValue("--manifest-path") ?? "."));
  const place = classifyPath(folder, context.checkout);
  if (place.kind !== "checkout") return false;

  // A package manager takes the nearest manifest upwards.
  const parts = place.path.split("/");
  const folders = ["", ...parts.map((_, index) => parts.slice(0, index + 1).join("/"))];
  const member = findWorkspaceMember(command);
  // A member's name does not tell its folder, and pip writes no manifest, so for them one in any folder counts.
  const anywhere = member !== undefined || tool === "pip" || tool === "dotnet";
  const wanted = manifests.flatMap((glob) =>
    anywhere ? `**/${glob}` : folders.map((one) => path.posix.join(one, glob)),
  );

  return [context.files, context.alwaysAllow].some((scope) => {
    const patterns = scope.map(tidyPattern);
    const members = patterns
      .map((pattern) => pattern.replace(/\/\*\*$/, "").replace(/\/\*$/, `/${member}`))
      .filter((one) => getBaseName(one) === member);
    const files = [...folders, ...members].map((one) => path.posix.join(one, manifests[0] ?? ""));
    return [...files, ...patterns.filter((pattern) => matchesAny(wanted, pattern))].some(
      (file) => !file.startsWith("!") && matchesAny(scope, file),
    );
  });
}
