// Reads the address of a server and the login. Secrets stay in files, because an agent can read command lines and
// inherits the environment.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { BadInput, describeError } from "../../src/base/errors.js";

export const accessSchema = z.object({
  /** URLs, separated by commas. */
  nats: z.string(),
  credentials: z.string().optional(),
  tlsCa: z.string().optional(),
  tlsCert: z.string().optional(),
  tlsKey: z.string().optional(),
});
export type Access = z.infer<typeof accessSchema>;

const loginFields = {
  user: z.string().optional(),
  password: z.string().optional(),
  token: z.string().optional(),
  /** The text of a NATS `.creds` file. */
  creds: z.string().optional(),
};
const loginSchema = z.strictObject(loginFields);
export type Login = z.infer<typeof loginSchema>;

const credentialsSchema = z.strictObject({
  ...loginFields,
  /** Logins for the object stores. One that is absent is reached with the main login. */
  stores: z.strictObject({ executor: loginSchema.optional(), auditor: loginSchema.optional() }).optional(),
});
export type Credentials = z.infer<typeof credentialsSchema>;

export function parseServerUrls({ nats }: Pick<Access, "nats">): URL[] {
  return nats.split(",").map((written) => {
    const text = written.includes("://") ? written.trim() : `nats://${written.trim()}`;
    if (text.includes("@"))
      throw new BadInput("--nats holds a login, which every process can read there. Put it in a --credentials file.");
    const url = URL.canParse(text) ? new URL(text) : undefined;
    if (url?.hostname && ["nats:", "tls:"].includes(url.protocol)) return url;
    throw new BadInput(`--nats "${written}" is no server's URL. Write nats://HOST:PORT or tls://HOST:PORT.`);
  });
}

/** Returns the absolute path of a file that a flag names, after checking that it can be read. */
function requireReadableFile(flag: string, file: string | undefined, cwd: string): string | undefined {
  if (file === undefined) return undefined;
  try {
    const resolved = path.resolve(cwd, file);
    fs.readFileSync(resolved);
    return resolved;
  } catch (error) {
    throw new BadInput(`${flag} ${file} cannot be read (${describeError(error)}). Check the path.`);
  }
}

export function resolveTlsFiles(
  { tlsCa, tlsCert, tlsKey }: Partial<Access>,
  cwd: string,
): Pick<Access, `tls${"Ca" | "Cert" | "Key"}`> {
  if ((tlsCert === undefined) !== (tlsKey === undefined))
    throw new BadInput("--tls-cert and --tls-key go together. Give both.");
  return {
    tlsCa: requireReadableFile("--tls-ca", tlsCa, cwd),
    tlsCert: requireReadableFile("--tls-cert", tlsCert, cwd),
    tlsKey: requireReadableFile("--tls-key", tlsKey, cwd),
  };
}

/** Checks the flags, and makes their paths absolute. */
export function resolveAccess(flags: Access, cwd: string): Access {
  const nats = parseServerUrls(flags).join(",");
  return {
    nats,
    credentials: requireReadableFile("--credentials", flags.credentials, cwd),
    ...resolveTlsFiles(flags, cwd),
  };
}

export function readCredentials(file: string | undefined): Credentials {
  if (file === undefined) return {};
  const text = fs.readFileSync(file, "utf8");
  if (text.trimStart().startsWith("-----BEGIN NATS USER JWT")) return { creds: text };
  try {
    return credentialsSchema.parse(JSON.parse(text));
  } catch {
    // The parser's message would quote the file.
    throw new BadInput(
      `${file} holds no credentials. Give a file that \`cluster up\` made, a NATS .creds file, or JSON with "user" and "password", or "token".`,
    );
  }
}
