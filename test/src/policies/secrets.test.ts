import { test } from "vitest";
import { secrets } from "../../../src/policies/secrets.js";
import { testPolicy } from "../../../src/testing.js";

testPolicy(test, secrets, {
  allows: [
    "cat .env.example",
    "cat ~/.ssh/id_rsa.pub",
    "cp .env.example .env",
    "grep -rn .env src",
    "jq --arg name a '.api.key' a.json",
    "yq eval .env compose.yml",
    "node --env-file .env a.js",
    "env | grep NODE_",
    'test -n "$API_TOKEN"',
    "echo '$API_TOKEN'",
    `node -e 'console.log("process.env")'`,
  ],
  denies: [
    "cat .env",
    "cd ~/.ssh && base64 < id_rsa",
    "cp .env /tmp/copy",
    "grep KEY .env",
    "jq --arg name a . credentials.json",
    "env | grep -v NODE_",
    { action: 'T=$API_TOKEN; echo "$T"', findings: [{ message: /^`echo \$API_TOKEN` gives away/ }] },
    "node -e 'console.log(process.env)'",
  ],
});
