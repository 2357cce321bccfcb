import { defineAgent } from "./spec.js";

/** Any program that takes a prompt on standard input. */
export const textAgent = defineAgent({
  name: "text",
  needsCommand: true,
  auditsCalls: false,
  reports: [],
});
