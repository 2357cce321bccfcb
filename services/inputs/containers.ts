// Docker runs outside the sandbox, where the checkout's path leads to the user's own files (I14).
import { coversUserCheckout } from "../checkouts/sandbox-layout.js";
import type { RunInputs } from "./inputs.js";

const MAY_MOUNT = /\bdocker[ -]compose\b|\bdocker (container )?run\b.*\s(-v|--volume|--mount)\b/;

/** Warns of the first command that may hand that path to Docker. */
export function warnOfContainers({ plan, settings }: RunInputs, root: string): string[] {
  const commands = [plan.setup, ...(plan.validation ?? []), ...plan.tasks.flatMap(({ gate, run }) => [gate, run])];
  const found = commands.find((command = "") => MAY_MOUNT.test(command) && !command.includes("COUNTERSIGN_CHECKOUT"));
  if (found === undefined || !coversUserCheckout(root, settings)) return [];
  return [
    `warning: \`${found}\` uses Docker, for which ${root} is your own checkout and not the change. If it mounts the project's files, start it with: cd "$COUNTERSIGN_CHECKOUT" &&`,
  ];
}
