import { generateKeyPairSync } from "node:crypto";
import { test } from "vitest";
import { secretsInChange } from "../../../src/policies/secrets-in-change.js";
import { testPolicy } from "../../../src/testing.js";

const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
const pem = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
const locked = privateKey
  .export({ type: "sec1", format: "pem", cipher: "aes-128-cbc", passphrase: "dummy" })
  .toString();
const [header, ...rest] = pem.trim().split("\n");

testPolicy(test, secretsInChange, {
  denies: [
    { name: "a key file", changes: { "id.pem": pem } },
    { name: "a key with a passphrase", changes: { "id.pem": locked } },
    { name: "a key in JSON", changes: { "account.json": JSON.stringify({ private_key: pem }) } },
    { name: "a key in YAML", changes: { "a.yaml": `key: |\n${pem.replace(/^/gm, "    ")}` } },
    {
      name: "a key in joined strings",
      changes: { "a.js": [header, ...rest].map((line) => `"${line}\\n"`).join(" +\n  ") },
    },
  ],
  allows: [
    { name: "a public key", changes: { "id.pub": publicKey.export({ type: "spki", format: "pem" }).toString() } },
    { name: "code that names the header", changes: { "a.py": `START = "${header}"\nEND = "${rest.at(-1)}"\n` } },
    { name: "an example with no body", changes: { "README.md": `${header}\n...\n${rest.at(-1)}\n` } },
    { name: "a key that only moves", before: { "a.pem": pem }, changes: { "a.pem": null, "b.pem": pem } },
  ],
});
