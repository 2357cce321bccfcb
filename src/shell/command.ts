// Defines the result of parsing a shell line. Nothing is run, so a word holds a placeholder, called a gap, for each
// value that is known only at run time.
import path from "node:path";

/** Placeholders for the folder that the line starts in, and for the user's home. */
export const START = "/‹up›/‹up›/‹up›/‹start›";
export const HOME = "/‹home›";

/** Makes a gap. It names the variable, or the index in `commands` of the command, whose value belongs there. */
export const createGap = (source: string | number = ""): string => `⟦${source}⟧`;
/** No file system takes a longer path, and the rules' patterns stay quick on this much. */
const MOST_PATH_CHARS = 4096;
const GAPS = /⟦(\w*)⟧/g;

export interface Redirect {
  path: string;
  writes: boolean;
}

/** One program that a line starts, with quotes removed and known variables filled in. */
export interface SimpleCommand {
  /** The program's name, without its folder. Empty for a bare redirection or assignment. */
  program: string;
  /** The program as it was written. */
  path: string;
  args: string[];
  /** The variables that are assigned for it. */
  env: Record<string, string>;
  /** Its working folder: absolute, or starting with a gap. */
  cwd: string;
  redirects: Redirect[];
  /** The text of its heredoc or here-string. */
  input?: string;
  /** The commands ahead of it in its pipeline. */
  upstream: SimpleCommand[];
  /** The programs that it is run through, outermost first: `sudo`, `timeout`, `npx`, `bash` and so on. */
  wrappers: string[];
  /** It starts other commands, which are listed after it. */
  wraps: boolean;
  background: boolean;
  /** It is inside a loop that nothing ends. */
  endless: boolean;
}

export interface ShellLine {
  /** In the order in which they would start. */
  commands: SimpleCommand[];
  /** Why some of the line could not be understood. `commands` is then incomplete. */
  error?: string;
}

export const hasGap = (text: string): boolean => text.includes("⟦");

function listGaps(text: string): string[] {
  return hasGap(text) ? [...text.matchAll(GAPS)].map(([, source = ""]) => source) : [];
}

/** The environment's variables whose values a word holds. */
export function listVariables(text: string): string[] {
  return listGaps(text).filter((source) => /^[a-z_]/i.test(source));
}

/** The commands whose output a word holds, with those that fed them. */
export function listSourceCommands({ commands }: ShellLine, text: string): SimpleCommand[] {
  return listGaps(text).flatMap((source) => {
    const command = source === "" ? undefined : commands[Number(source)];
    return command ? [...command.upstream, command] : [];
  });
}

/** Makes a path that a command names absolute. The result starts with a gap if its folder is unknown. */
export function resolvePath(cwd: string, file: string): string {
  const named = file.replace(/^~(?=\/|$)/, HOME);
  const whole = /^[/⟦]/.test(named) ? named : `${cwd}/${named}`;
  return (whole.startsWith("/") ? path.posix.resolve(whole) : whole).slice(0, MOST_PATH_CHARS);
}

export function getBaseName(file: string): string {
  return file.slice(file.lastIndexOf("/") + 1);
}

/** A word or a path, as a person would write it. */
export function formatWord(text: string): string {
  return text
    .replaceAll(HOME, "~")
    .replaceAll(`${START}/`, "")
    .replaceAll(START, ".")
    .replace(/(\/‹up›)+/g, (ups) => `..${"/..".repeat(Math.max(0, 3 - ups.length / "/‹up›".length))}`)
    .replace(GAPS, (_, source: string) => (/^[a-z_]/i.test(source) ? `$${source}` : "…"));
}
