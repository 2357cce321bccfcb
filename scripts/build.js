// Turns the source into dist/: plain modules, the executable and the dashboard's page. It checks no types.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const common = { absWorkingDir: root, format: "esm", target: "es2023", logLevel: "warning" };

/** The licence of every package that has code in a bundle. */
function licences(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const texts = [...folders].sort().map((folder) => {
    const read = (name) => fs.readFileSync(path.join(root, folder, name), "utf8");
    const { name, version, license } = JSON.parse(read("package.json"));
    const file = fs.readdirSync(path.join(root, folder)).find((one) => /^licen[cs]e/i.test(one));
    return `${name} ${version}\n\n${file ? read(file).trim() : license}\n`;
  });
  return texts.join("\n\n");
}

/** `within` names the packages that come bundled inside others. */
async function bundle({ within = [], ...options }) {
  const { metafile } = await build({ ...common, bundle: true, metafile: true, legalComments: "none", ...options });
  const files = [...Object.keys(metafile.inputs), ...within.map((name) => `node_modules/${name}`)];
  fs.writeFileSync(path.join(root, options.outdir, "LICENSES.txt"), licences(files));
}

/**
 * Builds one module for each source file. The library, the helper programs, the simulation and the benchmarks use them.
 */
function modules() {
  const entryPoints = ["src/**/*.ts", "machines/**/*.ts", "services/**/*.ts"];
  return build({ ...common, entryPoints, outdir: "dist", outbase: "." });
}

/**
 * Bundles the executable, because loading hundreds of small modules would be most of a short command's time. Each
 * command's code still loads separately.
 */
function executable() {
  return bundle({
    entryPoints: {
      countersign: "services/cli/main.ts",
      action: "services/cli/action.ts",
      "library-call": "services/cli/library/main.ts",
    },
    outdir: "dist/bin",
    splitting: true,
    platform: "node",
    mainFields: ["module", "main"],
    // These are seldom loaded, or need files of their own.
    external: ["@opentelemetry/*", "diff", "esbuild", "isomorphic-git", "jiti", "log-update", "tar"],
    // Bundled CommonJS needs `require` for Node's own modules.
    banner: {
      js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
    },
  });
}

/** Bundles the dashboard's page with its libraries, so that it needs no network. */
function page() {
  return bundle({
    entryPoints: ["services/ui/page/main.tsx", "services/ui/page/main.css"],
    outdir: "dist/page",
    minify: true,
    within: ["@dagrejs/graphlib"],
  });
}

fs.rmSync(path.join(root, "dist"), { recursive: true, force: true });
// Test runners load these files as they are.
const hooks = "services/test-reports/hooks";
fs.cpSync(path.join(root, hooks), path.join(root, "dist", hooks), { recursive: true });
await Promise.all([modules(), executable(), page()]).catch((error) => {
  // esbuild has already printed its own errors.
  if (!error.errors) console.error(error);
  process.exit(1);
});
