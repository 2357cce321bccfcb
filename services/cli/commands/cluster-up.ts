import { type UpOptions, clusterUp } from "../../cluster/local/up.js";
import { openRepository } from "../../git/repository.js";
import type { CommonOptions } from "../define.js";
import { say } from "../output.js";
import showClusterStatus from "./cluster-status.js";

export default async function up(options: CommonOptions & UpOptions): Promise<void> {
  const { listen, tls } = await clusterUp(await openRepository(process.cwd()), options);
  if (tls.tlsCert === undefined && !/^(127\.|localhost$|::1$)/.test(listen))
    say(`warning: passwords and code cross the network to ${listen} in the clear. Add --tls-cert and --tls-key.`);
  await showClusterStatus(options);
}
