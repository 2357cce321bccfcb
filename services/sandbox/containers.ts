// A container engine runs outside the sandbox, where the checkout's path leads to the user's own files (I14). So its
// clients get a wrapper that hands them the checkout's real path.
import fs from "node:fs";
import path from "node:path";
import { quoteForShell } from "../../src/base/text/escape.js";
import { findProgram } from "../system/environment.js";
import type { Place } from "./layout.js";

const CLIENTS = ["docker", "docker-compose", "podman", "podman-compose", "nerdctl"];

/** The script's own variables start with an underscore, so that none overwrites one of the user's. */
function composeWrapper({ cwd, tree }: Place, folder: string): string {
  return `#!/usr/bin/env bash
_seen=${quoteForShell(cwd)} _real=${quoteForShell(tree)} _own=${quoteForShell(folder)}
_rest=:$PATH:
_rest=\${_rest//":$_own:"/:}
_rest=\${_rest#:}
PATH=\${_rest%:}

# Replaces the path in $_text wherever it is not part of another, such as a sibling's or the real one.
translate() {
  local _rest=$_text _before
  _text=
  while [[ $_rest == *"$_seen"* ]]; do
    _before=\${_rest%%"$_seen"*}
    _rest=\${_rest#*"$_seen"}
    if [[ $_rest == [[:alnum:]._-]* || $_seen$_rest == "$_real"* || $_before == *[[:alnum:]._] && $_before != -v ]]
    then _text+=$_before$_seen
    else _text+=$_before$_real
    fi
  done
  _text+=$_rest
}

_arguments=()
for _text in "$@"; do translate; _arguments+=("$_text"); done
# A compose file may take a path from a variable, and resolves relative paths from the current folder.
for _name in $(compgen -e); do _text=\${!_name}; translate; [[ $_text == "\${!_name}" ]] || export "$_name=$_text"; done
cd "$PWD" && exec "\${0##*/}" "\${_arguments[@]}"
`;
}

/** Writes a wrapper into `folder` for each client on this PATH, and returns the variables that lead to them. */
export function wrapContainerClients(place: Place, folder: string, searchPath = ""): Record<string, string> {
  const clients = CLIENTS.filter((name) => findProgram(name, searchPath) !== undefined);
  if (clients.length === 0) return {};
  const script = composeWrapper(place, folder);
  fs.mkdirSync(folder, { recursive: true });
  for (const file of clients.map((name) => path.join(folder, name))) {
    // A wrapper that may be running is left alone.
    if (!fs.existsSync(file) || fs.readFileSync(file, "utf8") !== script)
      fs.writeFileSync(file, script, { mode: 0o755 });
  }
  return { PATH: [folder, searchPath].join(path.delimiter) };
}
