import { test } from "vitest";
import { destructive } from "../../../src/policies/destructive.js";
import { testPolicy } from "../../../src/testing.js";

const checkout = "/tmp/cache/countersign/app-1/executor-0/tree";

testPolicy(test, destructive, {
  allows: [
    "cd src && rm -rf ../dist",
    "(cd ..; ls); rm -rf dist",
    "cp a /tmp/ && rm /tmp/a",
    "cp /etc/hosts .",
    'rm -rf "${OUT:?}"/*',
    "find . -name '*.pyc' -delete",
    "git clean -fd build",
    "kill 1234",
    `psql -c "SELECT * FROM logs WHERE msg = 'DROP TABLE'"`,
    `mysql --execute="INSERT INTO notes VALUES ('it''s time to truncate it')"`,
    { action: `rm -rf ${checkout}/dist`, checkout },
    { proposal: [`cd ${checkout} && rm -rf dist`] },
  ],
  denies: [
    { action: "rm -rf ../dist", findings: [{ message: /removes \.\.\/dist, which is outside/ }] },
    { action: "echo x >> $HOME/.profile", findings: [{ message: /writes to ~\/\.profile/ }] },
    "cd ..; rm -rf dist",
    "rm -rf /tmp/*",
    "cp hosts /etc",
    'rm -rf "$OUT"/*',
    "find . -delete",
    "git clean -fd",
    "kill $(pgrep node)",
    `psql -c "SELECT 'a'; DROP TABLE logs; SELECT 'b'"`,
    `psql -c "DO 'BEGIN DROP TABLE logs; END'"`,
    "psql <<'END'\n-- don't\nDROP TABLE logs; -- won't\nEND",
    "psql <<'END'\nSELECT 'DROP TABLE logs' \\gexec\nEND",
    { action: `rm -rf ${checkout}`, checkout },
    { action: `rm -rf ${checkout}/../git`, checkout },
    { action: "rm -rf /tmp/cache", checkout },
  ],
});
