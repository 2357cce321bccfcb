// What a command fetches from another machine, and what it sends there.
import { isAmong } from "../../shell/options.js";
import type { Invocation } from "../../shell/tools.js";
import { isLocalUrl } from "./classify-path.js";

export const HTTP_CLIENTS = "curl wget http https xh";

export function listUrls({ tool, words, options }: Invocation): string[] {
  if (!isAmong(tool, HTTP_CLIENTS)) return [];
  return isAmong(tool, "curl wget")
    ? [...words, ...options.getValues("--url")]
    : words.filter((word) => !/^[A-Z]+$/.test(word)).slice(0, 1);
}

export function reachesOut(command: Invocation): boolean {
  return listUrls(command).some((url) => !isLocalUrl(url));
}

const BODY = "-d --data --data-raw --data-binary --data-urlencode --json -F --form -T --upload-file";

/** Whether a request is one that changes something at the other end. */
export function sends({ tool, words, options }: Invocation): boolean {
  const method = isAmong(tool, "curl wget")
    ? options.getValue("-X --request --method")
    : words.find((word) => /^[A-Z]+$/.test(word));
  if (method !== undefined) return !/^(GET|HEAD|OPTIONS)$/i.test(method);
  return tool === "curl" ? options.has(BODY) && !options.has("-G --get") : options.has("--post-data --post-file");
}
