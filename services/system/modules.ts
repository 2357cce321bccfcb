import * as api from "../../src/index.js";

/** The default export of a user's TypeScript or JavaScript file. It may import "countersign" without having installed it. */
export async function importDefault(file: string): Promise<unknown> {
  const { createJiti } = await import("jiti");
  const jiti = createJiti(import.meta.url, {
    fsCache: false,
    moduleCache: false,
    virtualModules: { countersign: api },
  });
  return jiti.import(file, { default: true });
}
