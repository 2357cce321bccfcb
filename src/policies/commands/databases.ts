// Reads what is sent to a database client.
import type { Invocation } from "../../shell/tools.js";
import { matchByTool } from "./rule.js";

const DROPS =
  /\b(drop\s+(database|schema|table)|truncate\s|delete\s+from\s+\S+\s*(;|$)|dropDatabase|flushall|flushdb)/im;
/** Matches SQL that may execute a string, or in which the end of a string depends on the dialect. */
const DYNAMIC_SQL = /\b(execute|prepare|do|call|function|procedure|program|dblink\w*)\b|\\|\$\w*\$/i;
/** Comments and quoted names are matched too, since an apostrophe in one opens no string. */
const QUOTED = /'[^']*'|"[^"]*"|`[^`]*`|(--|#).*|\/\*[^]*?(\*\/|$)/g;

function withoutStrings(sql: string): string {
  return sql.replace(QUOTED, (text) => (text.startsWith("'") ? "''" : text));
}

function listQueryTexts({ args, input = "", upstream }: Invocation): string[] {
  return [...args, input, ...upstream.flatMap((other) => other.args)].map((text) => text.replace(/^--[\w-]+=/, ""));
}

export const dropsByQuery = matchByTool({
  "psql mysql mariadb"(command) {
    const texts = listQueryTexts(command);
    return DROPS.test((texts.some((text) => DYNAMIC_SQL.test(text)) ? texts : texts.map(withoutStrings)).join("\n"));
  },
  "mongosh mongo redis-cli": (command) => DROPS.test(listQueryTexts(command).join("\n")),
});
