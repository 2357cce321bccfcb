// The files through which package managers declare and pin dependencies.
import path from "node:path";

const LOCKFILES = new Set(
  `package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock Cargo.lock go.sum
   go.work.sum poetry.lock uv.lock pdm.lock Pipfile.lock pixi.lock Gemfile.lock composer.lock mix.lock pubspec.lock
   Podfile.lock Package.resolved packages.lock.json gradle.lockfile flake.lock`.split(/\s+/),
);

const MANIFESTS = new Set(
  `package.json pnpm-workspace.yaml deno.json Cargo.toml go.mod go.work pyproject.toml setup.py setup.cfg Pipfile
   pixi.toml environment.yml Gemfile composer.json mix.exs pubspec.yaml Podfile Package.swift pom.xml build.gradle
   build.gradle.kts flake.nix`.split(/\s+/),
);

export function isLockfile(file: string): boolean {
  return LOCKFILES.has(path.posix.basename(file));
}

/** Whether a file is a manifest or a lockfile. When one changes, `setup` must run again. */
export function declaresDependencies(file: string): boolean {
  const name = path.posix.basename(file);
  const requirements = /(^|\/)(requirements[^/]*|requirements\/[^/]+|[^/]*-requirements)\.(txt|in)$/;
  return isLockfile(file) || MANIFESTS.has(name) || requirements.test(file) || /\.(gemspec|csproj)$/.test(name);
}
