import { formatJson } from "../../../src/base/text/json.js";
import { openRunSource } from "../../ui/run-source.js";
import { serveDashboard } from "../../ui/server.js";
import type { CommonOptions } from "../define.js";
import { print, say } from "../output.js";

export default async function handleUi(options: CommonOptions & { port?: number }): Promise<void> {
  const { url, close } = await serveDashboard(await openRunSource(options), options.port ?? 0);
  const stopped = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, resolve);
  });
  print(options.json ? formatJson({ url }) : url);
  say("Open that address; its token lets anyone on this machine decide as you. Ctrl-C stops the dashboard.");
  await stopped;
  close();
}
