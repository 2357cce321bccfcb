import { expect, test } from "vitest";
import { findSecrets } from "../../../src/secrets/recognize.js";

const LONG = "dummy-9f8e7d6c5b4a";

test.each([
  ["ANTHROPIC_API_KEY", LONG, LONG],
  ["GH_TOKEN", "abc12345", "abc12345"],
  ["AWS_SECRET_ACCESS_KEY", "dummy/K7MDENG+bPxRfiCY", "dummy/K7MDENG+bPxRfiCY"],
  ["SECRET_KEY_BASE", LONG, LONG],
  ["PGPASSWORD", LONG, LONG],
  ["npm_config__authToken", LONG, LONG],
  ["DATABASE_URL", `postgres://app:${LONG}@db/app`, LONG],
  ["DATABASE_URL", "postgres://postgres:postgres@db/app", undefined],
  ["POSTGRES_PASSWORD", "postgres", undefined],
  ["SSH_KEY", "/home/someone/.ssh/id_ed25519", undefined],
  ["STRIPE_PUBLISHABLE_KEY", LONG, undefined],
  ["API_KEY_FILE", LONG, undefined],
  ["MAX_TOKENS", "100000000000", undefined],
  ["KEYBOARD", LONG, undefined],
  ["DECLARED", "word", "word"],
  ["DECLARED", "1", undefined],
])("%s=%s hides %s", (name, value, hidden) => {
  expect(findSecrets({ [name]: value }, ["DECLARED"])[0]?.value).toBe(hidden);
});
