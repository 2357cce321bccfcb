import { test } from "vitest";
import { unparsed } from "../../../src/policies/unparsed.js";
import { testPolicy } from "../../../src/testing.js";

testPolicy(test, unparsed, {
  allows: ["", "# a comment", "tool=ls; $tool", '"$VIRTUAL_ENV/bin/python" a.py', "cat <<'EOF'\nit's $(\nEOF"],
  denies: [
    { action: 'echo "open', findings: [{ message: /unterminated double quote\. Simplify it/ }] },
    "echo $(if)",
    "bash -c 'ls )'",
    "$tool push",
    "$(cat name) push",
    'eval "$code"',
    ":(){ :|:& };:",
  ],
});
