// The first event of a scenario's run.
export const HIDDEN_GATE = "a hidden gate";

export function runStarted(
  { tasks, concurrency, gateConcurrency, reviewer, challenger, killCriteria, budget },
  { id: base, tree },
) {
  const specs = tasks.map(({ needs, shares, humanGate, mode, attempts }, index) => ({
    id: `t${index}`,
    title: `t${index}`,
    needs: index === 0 ? [] : needs.map((pick) => `t${pick % index}`),
    files: [`t${index}/**`, ...(shares ? ["shared/**"] : [])],
    acceptance: [],
    gate: "gate",
    hidden_gate: HIDDEN_GATE,
    human_gate: humanGate || undefined,
    agent: "scripted",
    mode,
    attempts,
    timeout: "30m",
    items: [],
  }));
  const repair = { agent: "scripted", mode: "direct", attempts: 1, timeout: "30m" };
  const accounts = ["a", "b"].map((name) => ({ name, env: {} }));
  const data = {
    source: { file: "/plan.yaml", format: "native", blob: "0" },
    plan: {
      name: "simulated",
      decisions: [],
      assumptions: [],
      assumed: [],
      repair,
      tasks: specs,
      ...(killCriteria && { kill_criteria: ["criterion"] }),
    },
    settings: {
      agents: { scripted: { harness: "jsonl", command: ["scripted"], env: {}, accounts } },
      reviewer: reviewer ? "scripted" : undefined,
      challenger: challenger ? "scripted" : undefined,
      budget: budget ? { usd: 0.01 } : undefined,
      concurrency,
      gate_concurrency: gateConcurrency,
      rulebook: { policies: [], rules: {}, always_allow: [], guarded: [] },
      sandbox: "off",
      writable: [],
    },
    flags: {},
    base,
    tree,
    author: { name: "Test", email: "test@example.com" },
  };
  return { type: "run.started", data };
}
