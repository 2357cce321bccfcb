// Builds the page as one document, so that the address with its token is the only thing that a browser loads.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { locateInPackage } from "../system/installed.js";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#4f46e5"/><path d="M6 12.5l4 4 8-9" fill="none" stroke="#fff" stroke-width="2.6"/></svg>`;

export function buildPageDocument(): { html: string; policy: string } {
  const readBundled = (name: string): string => fs.readFileSync(locateInPackage(`dist/page/${name}`), "utf8");
  const [script, style] = [readBundled("main.js"), readBundled("main.css")];
  const formatHash = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  return {
    html: `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>countersign</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${style}</style>
<body><noscript>The dashboard needs JavaScript.</noscript><div id="app"></div><script type="module">${script}</script>`,
    policy: [
      "default-src 'none'",
      `script-src ${formatHash(script)}`,
      `style-src ${formatHash(style)}`,
      "img-src data:",
      "connect-src 'self'",
      "base-uri 'none'",
      "form-action 'none'",
      "frame-ancestors 'none'",
      // Not even a bug of ours can then turn a string into markup.
      "require-trusted-types-for 'script'",
    ].join("; "),
  };
}
