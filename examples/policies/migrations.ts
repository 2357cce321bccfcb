// A migration that has been merged may have run somewhere, so it never changes. One that loses data needs a person.
import { type Change, type PolicyFinding, definePolicy } from "countersign";

const MIGRATION = /(^|\/)(migrations?|migrate|alembic\/versions)\/(.+\/)?(?!__init__)[^/]+\.(sql|py|rb|[jt]s)$/;
const LOSES_DATA =
  /\b(drop\s+(table|column|schema)|truncate\s|delete\s+from|drop_?(table|column)|remove_?(column|field)|DeleteModel)/i;
/** Where the steps that undo a migration begin. To drop what it made is their job. */
const UNDO = /\b(def down(grade)?|(function|async|exports\.)\s*down|migrate:down|goose down)\b/i;

function judge({ path, status, added }: Change): PolicyFinding[] {
  if (status !== "added") {
    return [{ message: `${path} may have been applied already. Leave it as it is, and add a new migration.`, path }];
  }
  if (/\bdown\.sql$/.test(path)) return [];
  const undo = added.findIndex((line) => UNDO.test(line));
  const steps = undo < 0 ? added : added.slice(0, undo);
  const index = steps.findIndex((line) => LOSES_DATA.test(line) && !/^\s*(--|#|\/\/)/.test(line));
  if (index < 0) return [];
  const message = `${path} deletes data, so a person must approve it.`;
  return [{ severity: "escalate", message, actual: added[index]?.trim(), path, line: index + 1 }];
}

export default definePolicy({
  name: "migrations",
  result: ({ changes }) => changes.filter(({ path }) => MIGRATION.test(path)).flatMap(judge),
});
