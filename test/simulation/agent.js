// The services of an executor machine, with a scripted agent in place of a process.
import { listMigrations } from "./repository.js";

const FORBIDDEN = { tool: "Bash", parameters: "forbidden" };
const DELICATE = { tool: "Bash", parameters: "delicate" };
const UNJUDGED = { tool: "Bash", parameters: "breaks the policy" };
const COSTLY = { tool: "Bash", parameters: "costly" };
const CONTENT = { broken: "broken", clashes: "clash", flaky: "flaky", fits: "fitted", redefines: "new behaviour" };

export function executorServices(world, process, job, link) {
  const { repository, referee } = world;
  const { id } = job.task;
  const behaviour = world.behaviourOf(id, job.attempt);
  const write = { tool: "Write", file_path: `${id}/main`, parameters: "" };
  const costly = job.task.human_gate && job.task.mode !== "direct" ? [COSTLY] : [];
  const base = repository.read(job.base).files;
  let work = null;

  /** Asks first, as a harness makes an agent do. */
  async function act(action, files) {
    const answer = await link.call({ kind: "action", action, checkout: "/checkout" });
    if (!answer.allow) return answer;
    await world.effect(process, () => {
      if (link.signal.aborted) return;
      referee.acted(job, action, Object.keys(files ?? {}));
      if (!files) return;
      work = repository.commit(job.base, { ...repository.read(work ?? job.base).files, ...files });
      repository.checkouts.set(job.id, work);
    });
    return answer;
  }

  function report(status, output = "ok") {
    const lists = { files_modified: [], files_created: [], concerns: [] };
    return { kind: "report", report: { status, summary: "", ...lists, validation: { command: "gate", output } } };
  }

  function propose() {
    const bad = behaviour === "stubborn" || (behaviour === "revises" && job.round === 1);
    return { kind: "proposal", proposal: { proposed_actions: [bad ? FORBIDDEN : write, ...costly] } };
  }

  function review() {
    const verdict = behaviour === "clashes" ? "fail" : "pass";
    const answer = (item) => ({ item, verdict: world.random(2) ? "pass" : "unclear", evidence: "", fix: "" });
    const own = { item: "It does what the task says.", verdict, evidence: "", fix: "" };
    return { kind: "review", items: [own, ...(job.questions ?? []).map(answer)] };
  }

  /** One challenger in four crashes. */
  async function challenge() {
    const action = { tool: "Write", file_path: "tests/challenge", parameters: "" };
    await link.call({ kind: "action", action, checkout: "/checkout" });
    work = repository.commit(job.base, { ...base, [action.file_path]: "test" });
    return world.random(4) === 0 ? { kind: "failed", findings: [] } : report("PASS");
  }

  async function execute() {
    if (behaviour === "idle") return report("PASS");
    for (const action of costly) await act(action);
    if (behaviour === "oversteps") await act(FORBIDDEN);
    if (behaviour === "breaks a policy" && world.countOf(`policy ${id}`) === 0)
      for (let calls = 0; calls < 6; calls++) await act(UNJUDGED);
    if (behaviour === "asks") {
      await link.call({ kind: "question", text: "Which one?" });
      await link.call({ kind: "usage", usage: { input_tokens: 1, output_tokens: 1, cost_usd: 0.01 } });
    }
    await act(write, {
      [`${id}/main`]: CONTENT[behaviour] ?? "good",
      // Each job leaves a file of its own, so that the loss of any one's work shows.
      [`${id}/job-${job.id}`]: "note",
      ...(behaviour === "collides" && { lockfile: id }),
      ...(behaviour === "migrates" && { [`${id}/migration`]: `migration ${listMigrations(base).length + 1}` }),
    });
    if (behaviour === "escalates" && (await act(DELICATE)).stop) return { kind: "stopped" };
    if (behaviour === "rate limited" && world.countOf(`limit ${id}`) < 2) {
      return { kind: "rate_limit", retry_after_ms: 1500 };
    }
    if (behaviour === "cut off" && world.countOf(`outage ${id}`) < 2)
      return { kind: "rate_limit", outage: "No route." };
    if (behaviour === "crashes") {
      return { kind: "failed", findings: [{ rule: "protocol", severity: "deny", message: "It said nothing." }] };
    }
    return report(behaviour === "blocked" ? "BLOCKED" : "PASS", behaviour === "forgets evidence" ? "" : "ok");
  }

  async function runAgent() {
    await process.sleep(world.random(60));
    link.signal.throwIfAborted();
    referee.performs(job);
    const outcome = await { propose, review, challenge, execute, evidence: () => report("PASS") }[job.phase]();
    link.signal.throwIfAborted();
    return { outcome };
  }

  // The steps that are not listed have nothing to do in the model.
  const steps = {
    lease: () => referee.started(job, process),
    restoreWork: () => void (work = repository.latestWork(job)),
    runAgent,
    runCommand: runAgent,
    save: () => world.effect(process, () => ({ work })),
    release: () => referee.ended(job, process),
  };
  return { runStep: async (step) => (await steps[step]?.()) ?? {}, isStopped: () => link.signal.aborted };
}
