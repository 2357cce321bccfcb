// Classifies the commands of cloud tools by their verbs, because there are thousands of commands but few verbs.
import { isAmong } from "../../shell/options.js";
import type { Invocation } from "../../shell/tools.js";
import { isLocalUrl } from "./classify-path.js";

const DELETES = "delete destroy terminate rm rb remove purge deregister";
const CHANGES = `create up execute update put deploy apply publish upload submit push start stop restart reboot run invoke send modify
  attach detach add set register mb scale resize import restore patch enable disable rollback`;
/** These act on the user's own machine. */
const LOCAL = "config configure auth components extension account bicep help";

/** What the command does to the account that it is logged in to. */
export function classifyCloudEffect({ tool, words, options }: Invocation): "deletes" | "changes" | undefined {
  if (!isAmong(tool, "aws gcloud gsutil az doctl rclone") || isAmong(words[0], LOCAL) || words.at(-1) === "help")
    return undefined;
  if (options.getValues("--endpoint-url").some(isLocalUrl)) return undefined;
  const own =
    tool === "aws" ? words.slice(1, 2) : isAmong(tool, "gsutil rclone") ? words.slice(0, 1) : words.slice(1, 5);
  for (const word of own) {
    const [verb] = word.split("-");
    if (isAmong(verb, "list describe show get read ls")) return undefined;
    if (isAmong(verb, "cp mv sync rsync copy")) return /^\w+:/.test(words.at(-1) ?? "") ? "changes" : undefined;
    if (isAmong(verb, DELETES)) return "deletes";
    if (isAmong(verb, CHANGES) && !(tool === "gcloud" && verb === "run")) return "changes";
  }
  return undefined;
}
