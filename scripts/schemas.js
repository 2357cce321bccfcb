// Derives the JSON Schemas of plan and config, for editors, from the zod schemas that check those files.
import fs from "node:fs";
import { z } from "zod";
import { planSchema } from "../dist/src/config/plan-schema.js";
import { configSchema } from "../dist/src/config/schema.js";

/** Widens a schema to what the readers also accept: a number or a boolean as a string, and one string for a list. */
function widened(node, key) {
  if (Array.isArray(node)) return node.map((entry) => widened(entry));
  if (typeof node !== "object" || node === null) return node;
  const own = Object.fromEntries(Object.entries(node).map(([name, held]) => [name, widened(held, name)]));
  if (own.type === "string" && !own.enum) return { ...own, type: ["string", "number", "boolean"] };
  const shortForm =
    own.type === "array" ||
    (own.type === "object" && (key === "model" || (own.properties?.model && !own.properties.id && key === "items")));
  return shortForm ? { anyOf: [own, { type: ["string", "number"] }] } : own;
}

const folder = new URL("../dist/schemas/", import.meta.url);
fs.mkdirSync(folder, { recursive: true });
for (const [name, schema] of Object.entries({ plan: planSchema, config: configSchema })) {
  const derived = widened(z.toJSONSchema(schema, { target: "draft-7", unrepresentable: "any" }));
  fs.writeFileSync(
    new URL(`${name}.json`, folder),
    `${JSON.stringify({ title: `countersign ${name}`, ...derived }, undefined, 2)}\n`,
  );
}
