// Bundles the dashboard's page into dist/, with its libraries and their licences, so that it needs no network.
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = new URL("..", import.meta.url);
const licences = ["preact", "@dagrejs/dagre", "@dagrejs/graphlib"].map(
  (name) => `/*! ${name}\n${fs.readFileSync(new URL(`node_modules/${name}/LICENSE`, root), "utf8")}*/`,
);

await build({
  absWorkingDir: fileURLToPath(root),
  entryPoints: ["services/ui/page/main.tsx", "services/ui/page/main.css"],
  outdir: "dist/services/ui/page",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  legalComments: "none",
  footer: { js: licences.join("\n") },
  logLevel: "warning",
}).catch(() => process.exit(1));
