// Asks policies, and turns whatever they do into findings. A failure is never an approval (I5).
import * as z from "zod";
import { describeError } from "../base/errors.js";
import { withFirstChangedLines } from "../model/change-lines.js";
import { type Finding, createFinding, deny, findingSchema } from "../model/findings.js";
import type { Rulebook } from "../model/settings.js";
import type { Task } from "../model/task.js";
import { isConfigurable } from "./index.js";
import type { ActionContext, Policy, ProposalContext, ResultContext } from "./policy.js";

/** Thrown in place of the answer of a policy that took too long. */
export class PolicyTimeout extends Error {}

export interface PolicySet {
  policies: readonly Policy[];
  rulebook: Pick<Rulebook, "rules" | "always_allow" | "guarded">;
}

/** A hook's context, without the fields that come from the rulebook. */
type Facts<Context> = Omit<Context, "alwaysAllow" | "guarded">;

const shown = z
  .preprocess((value) => (typeof value === "string" ? value : JSON.stringify(value)), z.string())
  .optional();
const words = z.string().optional().catch(undefined);
const answerSchema = z
  .array(
    findingSchema
      .pick({ severity: true, message: true, action: true, path: true, line: true, allowed_by: true })
      .partial({ severity: true })
      .extend({ expected: shown, actual: shown, advice: words, cure: words }),
  )
  .nullish();

/** Applies the config's `rules`. A finding that is only a warning stays one. */
export function applyLevels(findings: readonly Finding[], rules: Rulebook["rules"]): Finding[] {
  return findings.flatMap((finding) => {
    const level = Object.hasOwn(rules, finding.rule) && isConfigurable(finding.rule) && rules[finding.rule];
    if (level === "off") return [];
    return level && finding.severity !== "warn" ? { ...finding, severity: level } : finding;
  });
}

async function ask(
  { policies, rulebook }: PolicySet,
  task: Task,
  call: (policy: Policy) => unknown,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  const cure = task.from_audit ? "Mend it, then audit again." : "Mend it, then resume --reload.";
  for (const policy of policies) {
    if (rulebook.rules[policy.name] === "off") continue;
    const failure = (what: string, actual: string, timedOut?: true): Finding =>
      deny("policy-error", `The policy ${policy.name} ${what}. ${cure}`, {
        expected: "a list of { message }, or nothing",
        actual,
        policy: policy.name,
        timed_out: timedOut,
      });
    try {
      const answer = await call(policy);
      if (answer === undefined) continue;
      const { success, data } = answerSchema.safeParse(answer);
      if (!success) findings.push(failure("answered nonsense", JSON.stringify(answer) ?? typeof answer));
      for (const { severity = "deny", message, ...details } of data ?? [])
        findings.push(createFinding(policy.name, severity, message, details));
    } catch (error) {
      findings.push(failure("failed", describeError(error), error instanceof PolicyTimeout || undefined));
    }
  }
  return applyLevels(findings, rulebook.rules);
}

function buildContext<T>({ rulebook }: PolicySet, facts: T): T & Pick<ActionContext, "alwaysAllow" | "guarded"> {
  return { ...facts, alwaysAllow: rulebook.always_allow, guarded: rulebook.guarded };
}

export function judgeAction(policySet: PolicySet, facts: Facts<ActionContext>): Promise<Finding[]> {
  const context = buildContext(policySet, facts);
  return ask(policySet, facts.task, (policy) => policy.action?.(context));
}

/** Judges the proposal as a whole, and each of its actions. */
export async function judgeProposal(policySet: PolicySet, facts: Facts<ProposalContext>): Promise<Finding[]> {
  const findings = await ask(policySet, facts.task, (policy) => policy.proposal?.(buildContext(policySet, facts)));
  const { proposed_actions, checkout } = facts.proposal;
  for (const action of proposed_actions) {
    const found = await judgeAction(policySet, { task: facts.task, action, stage: "proposal", approved: [], checkout });
    findings.push(...found.map((finding) => ({ ...finding, action: action.sequence })));
    // A policy that hangs would otherwise cost its whole time limit for every action.
    if (found.some(({ rule }) => rule === "policy-error")) break;
  }
  return findings;
}

export async function judgeResult(policySet: PolicySet, facts: Facts<ResultContext>): Promise<Finding[]> {
  const context = buildContext(policySet, facts);
  return withFirstChangedLines(await ask(policySet, facts.task, (policy) => policy.result?.(context)), facts.changes);
}
