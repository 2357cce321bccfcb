// Gemini CLI takes hooks from a settings file alone, so each phase gets a home of its own, linked to the user's login.
import fs from "node:fs";
import path from "node:path";
import { parseEnv } from "node:util";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { readIfThere } from "../system/durable.js";
import type { Session } from "./harness.js";

const LOGIN_FILES = ["oauth_creds.json", "google_accounts.json", "gemini-credentials.json", "installation_id"];

/** The user's settings that are kept: how to log in, the default model, and how often to retry. */
const keptSchema = z
  .object({
    security: z.object({ auth: z.looseObject({ selectedType: z.string().optional() }).optional() }),
    model: z.object({ name: z.string().optional() }),
    general: z.object({ maxAttempts: z.number().optional() }),
  })
  .partial();

function chooseLoginType({ env, loginFolder }: Session): string | undefined {
  if (env.GOOGLE_GENAI_USE_VERTEXAI === "true") return "vertex-ai";
  if (env.GEMINI_API_KEY) return "gemini-api-key";
  return fs.existsSync(path.join(loginFolder, "oauth_creds.json")) ? "oauth-personal" : undefined;
}

/** Makes the home folder, and returns the variables that make the program use it. */
export function makeHome(session: Session, home: string, settings: object): Record<string, string> {
  const { loginFolder } = session;
  const own = path.join(home, ".gemini");
  fs.mkdirSync(own, { recursive: true });
  for (const name of LOGIN_FILES.filter((one) => fs.existsSync(path.join(loginFolder, one)))) {
    fs.symlinkSync(path.join(loginFolder, name), path.join(own, name));
  }
  const saved = Object.entries(parseEnv(readIfThere(path.join(loginFolder, ".env")) ?? "") as Record<string, string>);
  const variables = Object.fromEntries(saved.filter(([name]) => session.env[name] === undefined));
  const kept = keptSchema.safeParse(parse(readIfThere(path.join(loginFolder, "settings.json")) ?? "{}")).data;
  const auth = {
    selectedType: chooseLoginType({ ...session, env: { ...variables, ...session.env } }),
    ...kept?.security?.auth,
  };
  fs.writeFileSync(path.join(own, "settings.json"), JSON.stringify({ ...kept, security: { auth }, ...settings }));
  return {
    ...variables,
    GEMINI_CLI_HOME: home,
    // A trusted folder's settings could turn the hook off. --skip-trust acts only after they would have been read.
    GEMINI_CLI_TRUST_WORKSPACE: "",
    GEMINI_CLI_TRUSTED_FOLDERS_PATH: path.join(own, "trustedFolders.json"),
  };
}
