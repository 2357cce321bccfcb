// `countersign/testing`. Whatever is exported here keeps working in every later release.
export { judgeCase, testPolicy } from "./testing/table.js";
export type { PolicyTable } from "./testing/table.js";
export type { PolicyCase } from "./testing/case.js";
