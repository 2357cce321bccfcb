import * as z from "zod";

const COMPILED_AFTER_USES = 50;
const known = new WeakMap<z.ZodType, { schema: z.ZodType; uses: number }>();

/**
 * Wraps a schema so that it is compiled once it has been used often. A compiled schema is several times as fast, but
 * compiling takes time.
 */
export function hot<Schema extends z.ZodType>(schema: Schema): Schema {
  let entry = known.get(schema);
  if (!entry) known.set(schema, (entry = { schema, uses: 0 }));
  if (++entry.uses === COMPILED_AFTER_USES) entry.schema = z.compile(schema);
  return entry.schema as Schema;
}
