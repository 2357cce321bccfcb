// The part of the public API that a policy or a config gets when it imports the package. services/library/ adds the rest.
// Whatever is exported here keeps working in every later release.
export { definePolicy } from "./policies/policy.js";
export type { ActionContext, Policy, PolicyFinding, ProposalContext, ResultContext } from "./policies/policy.js";
export type { Change } from "./model/change.js";
export { commandsIn } from "./shell/commands-in.js";
export type { ShellCommand } from "./shell/commands-in.js";
