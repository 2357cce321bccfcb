import { test } from "vitest";
import { longLived } from "../../../src/policies/long-lived.js";
import { testPolicy } from "../../../src/testing.js";

testPolicy(test, longLived, {
  allows: [
    "timeout 5 npm run dev",
    "npm run build:dev",
    "jest --watchAll=false",
    "prettier -w src",
    "ls serve",
    "npm run lint & npm test & wait",
    "npm start & sleep 1; curl localhost:3000; kill $!",
    "docker compose up -d && npm test; docker compose down",
    "while true; do npm test && break; done",
  ],
  denies: [
    "npm run dev",
    "npm run build:watch",
    "jest --watchAll",
    "tsc -w",
    "some-generator serve",
    "npm test &",
    "npm start & wait",
    "timeout 5 setsid node a.js",
    "docker compose up -d && npm test",
    "while true; do npm test; done",
  ],
});
