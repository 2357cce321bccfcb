// Writes an event as one line, with its findings and evidence below it.

/** Only these fields are shown, so an event can gain an optional one without changing a transcript. */
const SHOWN = {
  "run.halted": ["reason"],
  "run.waiting": ["reason"],
  "run.finished": ["status"],
  "task.dispatched": ["next", "agent", "slot"],
  "phase.finished": ["phase", "agent", "work"],
  "proposal.submitted": ["round", "proposed_actions", "next"],
  "proposal.audited": ["status", "next"],
  "action.audited": ["action", "status", "told"],
  "review.submitted": ["subject", "items", "next"],
  "question.answered": ["question", "answer"],
  "usage.recorded": ["phase", "agent", "model", "input_tokens", "output_tokens", "cost_usd"],
  "report.submitted": ["status", "summary", "next"],
  "gate.ordered": ["next", "ahead"],
  "gate.finished": ["paths", "rerun"],
  "report.validated": ["status", "recommendation", "landing"],
  "task.landed": ["paths"],
  "attempt.failed": ["next", "free"],
  "work.kept": ["ref", "commit"],
  "task.waiting": ["on"],
  "task.skipped": ["because"],
  "task.approved": ["by", "on", "next"],
  "task.resumed": ["next"],
  "task.reopened": ["by", "cause", "attempts"],
  "task.told": ["by", "text"],
  "job.stopped": ["reason"],
  "validation.started": ["commands"],
  "validation.finished": ["status"],
  "criteria.started": ["commands"],
  "criteria.finished": ["status"],
  "repair.added": ["task"],
};

const describeAction = ({ tool, file_path, parameters }) => `${tool} ${file_path ?? parameters}`;

/** How a field that holds an object is cut down. */
const SHORTENED = {
  action: describeAction,
  proposed_actions: (actions) => actions.map(describeAction),
  items: (items) => items.map(({ item, verdict }) => `${verdict}: ${item}`),
  landing: ({ message }) => message.split("\n")[0],
  task: ({ id, files, gate }) => ({ id, files, gate }),
};

function formatFields(data, names) {
  return names
    .filter((name) => data[name] !== undefined)
    .map((name) => ` ${name}=${JSON.stringify(SHORTENED[name]?.(data[name]) ?? data[name])}`)
    .join("");
}

function formatFinding(finding) {
  const details = formatFields(finding, ["path", "line", "expected", "actual"]);
  return `      ${finding.severity} [${finding.rule}] ${finding.message}${details}`;
}

export function formatEvent({ seq, type, task, attempt, data }) {
  const subject = task === undefined ? "" : ` ${task}${attempt === undefined ? "" : `#${attempt}`}`;
  return [
    `${String(seq).padStart(3)} ${type}${subject}${formatFields(data, SHOWN[type] ?? [])}`,
    ...(data.evidence ?? []).map(({ kind, command, exit }) => `      ran ${kind} ${JSON.stringify(command)}: ${exit}`),
    ...(data.findings ?? []).map(formatFinding),
  ].join("\n");
}
