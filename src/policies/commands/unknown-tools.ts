// Finds the verb given to a tool that no table lists. A tool that is told to `deploy` or to `serve` is assumed to do
// so.
import { isAmong } from "../../shell/options.js";
import { type Invocation, VALUED } from "../../shell/tools.js";

/** The first argument of these programs is a file, a pattern or text, so `ls deploy` deploys nothing. */
const TAKE_NO_VERB = `ls cat cd pushd tree du df stat file wc find fd echo printf test [ which whereis type command man help
  rm rmdir chmod chown diff cmp less more bat nl tac uniq tee realpath readlink dirname basename pgrep pidof pkill killall
  ps hash read export unset local declare alias git code open xdg-open sh bash zsh source . python node ruby tsx ts-node
  black ruff mypy pyright isort flake8 bandit vulture radon prettier biome tsc jest vitest mocha ava bats tox nox semgrep
  tfsec kubeconform cloc tokei scc eza exa rimraf madge compileall coverage gzip xxd od strings tr column sha256sum md5sum`;

/** Returns the first argument of an installed program that no table lists. */
export function findUnknownToolVerb({ tool, path, args, wraps }: Invocation): string | undefined {
  const known = VALUED.has(tool) || isAmong(tool, TAKE_NO_VERB) || /lint|fmt|test|check|spell|grep/.test(tool);
  return known || wraps || path.includes("/") ? undefined : args[0];
}
