import { execa } from "execa";
import { toOneLine } from "../../../src/base/text/escape.js";

/** One finding of `doctor`. A problem stops a run, and a warning only limits it. */
export interface DoctorCheck {
  name: string;
  status: "ok" | "warning" | "problem";
  message: string;
  cure?: string;
}

export const passCheck = (name: string, message: string): DoctorCheck => ({ name, status: "ok", message });

const VERSION_MS = 20_000;

/** Returns what a program answers to `--version`. */
export async function readVersion([program = "", ...args]: readonly string[]): Promise<{
  works: boolean;
  text: string;
}> {
  const options = {
    reject: false,
    timeout: VERSION_MS,
    killSignal: "SIGKILL",
    stdin: "ignore",
    maxBuffer: 1 << 16,
  } as const;
  const { failed, stdout, stderr, shortMessage = "" } = await execa(program, [...args, "--version"], options);
  return {
    works: !failed,
    text: toOneLine((failed ? stderr || shortMessage : stdout || stderr).split("\n")[0] ?? "", 160),
  };
}
