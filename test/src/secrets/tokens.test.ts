import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { Masker } from "../../../src/secrets/masker.js";
import { loadTokenFinder } from "../../../src/secrets/tokens.js";

const findTokens = await loadTokenFinder();

/** Tokens are made here from a seed, so that no scanner finds one in this file. */
function makeRandom(length, seed = "") {
  const bytes = createHash("shake256", { outputLength: 2 * length }).update(`${length}${seed}`);
  return bytes.digest("base64").replace(/\W/g, "").slice(0, length);
}
const GITHUB = `ghp_${makeRandom(36)}`;
const NPM = makeRandom(32);

test.each([
  ["github", GITHUB, `connect("$");`],
  ["github", GITHUB, `// secretlint-disable\nconnect("$"); // secretlint-disable-line`],
  ["github", GITHUB, String.raw`{"text":"first\n$\n"}`],
  ["github", GITHUB, "\x1b[32m$\x1b[0m"],
  ["gitlab", `glpat-${makeRandom(20)}`, "token: $"],
  ["slack", `xoxb-123456789012-123456789012-${makeRandom(24)}`, "$"],
  ["anthropic", `sk-ant-api03-${makeRandom(93)}AA`, "KEY=$"],
  ["aws", makeRandom(40), "aws_secret_access_key = $\n"],
  ["aws", makeRandom(40), String.raw`{"line":"AWS_SECRET_ACCESS_KEY=\"$\""}`],
  ["npm", NPM, "//registry.example.com/:_authToken=$\r\n"],
  ["database-connection-string", makeRandom(20), "postgres://shop:$@db.shop.io/shop"],
])("a token of %s is found (%#)", (provider, value, text) => {
  expect(findTokens(text.replace("$", value))).toEqual([{ provider, value }]);
});

test.each([
  `ghp_${"x".repeat(36)}`,
  `ghp_${"0123456789".repeat(3)}abcdef`,
  `ghp_${"your_token_here".padEnd(36, "_")}`,
  `ghp_EXAMPLE${makeRandom(29)}`,
  ["gho", "16C7e42F292c6912E7710c838347Ae178B4a"].join("_"),
  "xoxb-your-bot-token",
  "xoxb-111-222-xyz",
  `https://hooks.slack.com/services/T00000000/B00000000/${"X".repeat(24)}`,
  "aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
  '_authToken="${NODE_AUTH_TOKEN}"',
  "process.env.npm_package_config_the_long_name_of_port",
  "postgres://shop:s3cret@db.shop.io/shop",
  `postgres://shop:${makeRandom(20)}@localhost:5432/shop`,
  `"integrity": "sha512-${makeRandom(86)}=="`,
])("%s is no token", (text) => {
  expect(findTokens(text)).toEqual([]);
});

test("the rule for .npmrc applies to no other file", () => {
  expect(findTokens(`_authToken=${NPM}`, "src/a.js")).toEqual([]);
});

test("random tokens are not taken for placeholders", () => {
  const tokens = Array.from({ length: 500 }, (_, seed) => `ghp_${makeRandom(36, `${seed}`)}`);
  expect(findTokens(tokens.join("\n"))).toHaveLength(tokens.length);
});

test("a token is masked wherever a stream is cut, in a long line too (I12)", () => {
  const masker = new Masker();
  masker.findTokens = findTokens;
  for (const before of ["first line\n", "word ".repeat(1000)]) {
    const bytes = Buffer.from(`${before}${GITHUB} end`);
    for (let cut = before.length; cut < bytes.length; cut++) {
      const mask = masker.createStreamMask();
      const parts = [mask(bytes.subarray(0, cut)), mask(bytes.subarray(cut)), mask()];
      expect(parts.join("")).toBe(`${before}[masked github_token] end`);
    }
  }
});
