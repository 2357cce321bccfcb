import { defineAgent } from "./spec.js";

/** Any program that speaks the Agent Client Protocol. */
export const acpAgent = defineAgent({
  name: "acp",
  needsCommand: true,
  // The protocol lets an agent act without asking, so nothing could hold it to a proposal.
  auditsCalls: false,
  // Usage is optional in the protocol, so a budget cannot rely on it.
  reports: [],
  // Its harness passes such a text on in the next prompt.
  readsApprovals: true,
});
