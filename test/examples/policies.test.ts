import { testPolicy } from "countersign/testing";
import { test } from "vitest";
import migrations from "../../examples/policies/migrations.js";
import packageManager from "../../examples/policies/package-manager.js";
import suppressions from "../../examples/policies/suppressions.js";

testPolicy(test, migrations, {
  defaults: { before: { "db/migrations/001.sql": "create table users (id int);\n" } },
  allows: [
    { changes: { "db/migrations/002.sql": "-- drop table would lose data\nalter table users add name text;\n" } },
    { changes: { "db/migrations/002.down.sql": "drop table posts;\n" } },
    {
      changes: {
        "alembic/versions/a.py": "def upgrade():\n  op.create_table('a')\ndef downgrade():\n  op.drop_table('a')\n",
      },
    },
    { changes: { "src/cleanup.sql": "drop table users;\n" } },
  ],
  denies: [
    { changes: { "db/migrations/001.sql": "create table people (id int);\n" } },
    { changes: { "db/migrations/001.sql": null } },
  ],
  escalates: [
    { changes: { "db/migrations/002.sql": "begin;\nALTER TABLE users DROP COLUMN id;\n" }, findings: [{ line: 2 }] },
  ],
});

testPolicy(test, suppressions, {
  defaults: { before: { "a.ts": "// @ts-ignore\nold();\n" } },
  allows: [
    { name: "one that moves", changes: { "a.ts": null, "b.ts": "  // @ts-ignore\n  old();\n" } },
    { changes: { "README.md": "Never write // eslint-disable\n" } },
  ],
  denies: [
    { changes: { "a.ts": "// @ts-ignore\nold();\n// @ts-ignore\nfresh();\n" }, findings: [{ path: "a.ts" }] },
    { changes: { "a.py": "import os  # noqa: F401\n" } },
    { changes: { "lib.rs": "#![allow(dead_code)]\n" } },
  ],
});

testPolicy(test, packageManager, {
  allows: ["pnpm add zod", "npm test", "echo 'npm install'", { changes: { "pnpm-lock.yaml": "x\n" } }],
  denies: ["cd web && CI=1 npm ci", "yarn", "bash -c 'bun add zod'", { changes: { "web/yarn.lock": "x\n" } }],
});
