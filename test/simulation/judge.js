// The services of an auditor machine, and the orchestrator's own work, on the model of git.
import { getAttempt, getTask } from "../../dist/src/state/state.js";
import { isGreen } from "./repository.js";

const deny = (rule) => ({ rule, severity: "deny", message: `Refused by ${rule}.` });

function judgeAction({ parameters }) {
  if (parameters === "forbidden") return [deny("destructive")];
  if (parameters === "breaks the policy") return [{ ...deny("policy-error"), policy: "own", actual: "It threw." }];
  return parameters === "delicate" ? [{ ...deny("careful"), severity: "escalate" }] : [];
}

export function createSimulatedAuditor(world, process) {
  const { repository, referee } = world;

  function servicesFor(job, link) {
    let candidate = job.head;
    let paths = [];

    function apply() {
      const parent = job.ahead.reduce((onto, work) => repository.apply(onto, work) ?? onto, job.head);
      const parent_tree = repository.read(parent).tree;
      candidate = job.work === null ? parent : repository.apply(parent, job.work);
      if (candidate === undefined) return { applied: { parent_tree, paths }, findings: [deny("conflict")] };
      if (job.work !== null) paths = repository.changed(candidate);
      return { applied: { parent_tree, tree: repository.read(candidate).tree, paths } };
    }

    function judge() {
      if (job.kind === "proposal") return { findings: job.proposal.proposed_actions.flatMap(judgeAction) };
      return { findings: paths.length === 0 && !job.task.allow_empty ? [deny("empty")] : [] };
    }

    async function runGate() {
      await process.sleep(world.random(60));
      return world.effect(process, () => {
        const { files, tree } = repository.read(candidate);
        const task = job.task?.id;
        const flakes = files[`${task}/main`] === "flaky" && world.countOf(`flake ${task}`) === 0;
        const green = isGreen(files) && !flakes && !(job.criteria && "lockfile" in files);
        if (green) referee.gated(task, tree);
        const evidence = [{ kind: "gate", command: "gate", exit: green ? 0 : 1, output: "0", tree, ms: 1 }];
        return { findings: green ? [] : [deny("gate")], evidence, failed: !green, rerun: !green };
      });
    }

    const readMain = () => repository.read(candidate).files[`${job.task.id}/main`];

    function runTrials() {
      const question = { ...deny("test-integrity"), severity: "escalate", question: "Is it asked for?" };
      return { findings: paths.length > 0 && readMain() === "new behaviour" ? [question] : [] };
    }

    function runChallenge() {
      return { findings: readMain() === "fitted" ? [deny("fitted")] : [] };
    }

    function checkForClash() {
      return { findings: isGreen(repository.read(job.work ?? job.base).files) ? [deny("conflict")] : [] };
    }

    // The steps that are not listed have nothing to do in the model.
    const steps = { apply, judge, runGate, runTrials, runChallenge, checkForClash, validate: runGate };
    return { runStep: async (step) => (await steps[step]?.()) ?? {}, isStopped: () => link.signal.aborted };
  }

  return { servicesFor, judgeCall: async ({ action }) => judgeAction(action) };
}

export function ownWork(world, process) {
  const { repository, referee } = world;

  function land(approval) {
    const { tree, parent } = approval.data.landing;
    const commit = repository.commit(parent, repository.filesOfTree(tree), approval.hash);
    if (repository.branch !== commit) {
      if (repository.branch !== parent) throw new Error("The branch was moved.");
      repository.branch = commit;
      referee.moved(approval);
    }
    return { kind: "landed", commit };
  }

  function keep(order) {
    const commit = repository.latestWork(order);
    if (commit !== null) repository.refs.set(order.ref, commit);
    return { kind: "kept", commit };
  }

  return (state, { id, kind, task }) =>
    world.effect(process, () =>
      kind === "land"
        ? land(getAttempt(getTask(state, task)).approval)
        : keep(state.keeping.find(({ job }) => job === id)),
    );
}
