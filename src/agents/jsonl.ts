import { defineAgent } from "./spec.js";

/** Any program that speaks countersign's own protocol of JSON lines. */
export const jsonlAgent = defineAgent({
  name: "jsonl",
  needsCommand: true,
  auditsCalls: true,
  reports: ["usd", "tokens"],
  freeUnlessReported: true,
  readsApprovals: true,
});
