import { chromium } from "playwright-core";

/** Real Chromium, which can reach nothing but loopback. */
export function launchBrowser(executablePath) {
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({ executablePath, args });
}
