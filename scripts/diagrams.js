// `npm run diagrams` writes docs/internals/machines.md from the built machines. A test keeps the page current.
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { auditorMachine } from "../dist/machines/auditor.js";
import { executorMachine } from "../dist/machines/executor.js";
import { landingMachine } from "../dist/machines/orchestrator/landing.js";
import { runMachine } from "../dist/machines/orchestrator/run.js";
import { taskMachine } from "../dist/machines/orchestrator/task.js";

export const PAGE = fileURLToPath(new URL("../docs/internals/machines.md", import.meta.url));

const MACHINES = [
  ["A task", "Each task has its own snapshot.", taskMachine],
  ["The run", "It receives the events that name no task.", runMachine],
  ["The landing queue", "It gives one verdict at a time.", landingMachine],
  [
    "An executor",
    "It runs one phase of one attempt. Each state but `done` runs one step from `services/executor/steps/`.",
    executorMachine,
  ],
  [
    "An auditor",
    "It does one job: it judges a proposal, inspects a change or validates the head. Each state but `starting` and `done` runs one step from `services/auditor/steps/`.",
    auditorMachine,
  ],
];
/** An arrow that leaves this many states would hide all the others, so it goes in a table. */
const COMMON = 4;

function formatLabel({ eventType, guard }) {
  const event = eventType.replace(/^xstate\.(done|error)\..*/, "$1");
  const condition = guard && (guard.params ?? guard.type ?? (typeof guard === "string" ? guard : "guarded"));
  return [event, condition && `(${condition})`].filter(Boolean).join(" ");
}

function listArrows(machine) {
  return Object.values(machine.states).flatMap((state) =>
    [...[...state.transitions.values()].flat(), ...(state.always ?? [])].map((transition) => ({
      from: state.key,
      to: transition.target?.[0]?.key ?? state.key,
      label: formatLabel(transition),
    })),
  );
}

function groupArrows(arrows, getKey) {
  const groups = new Map();
  for (const arrow of arrows) groups.set(getKey(arrow), [...(groups.get(getKey(arrow)) ?? []), arrow]);
  return [...groups.values()];
}

const formatNames = (names) => [...new Set(names)].map((name) => `\`${name}\``).join(", ");

function renderSection([title, about, machine]) {
  const arrows = listArrows(machine);
  const moves = arrows.filter(({ from, to }) => from !== to);
  const alike = groupArrows(moves, ({ to, label }) => `${to} ${label}`).filter(({ length }) => length >= COMMON);
  // The last of them is still drawn, and so is a state's only way out, so that no state looks cut off.
  const isOnlyWayOut = (arrow) => moves.every((other) => other === arrow || other.from !== arrow.from);
  const drawn = moves.filter(
    (arrow) => isOnlyWayOut(arrow) || !alike.some((group) => group.slice(0, -1).includes(arrow)),
  );
  const lines = [
    `[*] --> ${machine.config.initial}`,
    ...groupArrows(drawn, ({ from, to }) => `${from} ${to}`).map((group) => {
      const labels = group.map(({ label }) => label).filter(Boolean);
      return `${group[0].from} --> ${group[0].to}${labels.length > 0 ? `: ${labels.join(", ")}` : ""}`;
    }),
    ...Object.values(machine.states).flatMap(({ key, type }) => (type === "final" ? `${key} --> [*]` : [])),
  ];
  const stays = arrows.filter(({ from, to }) => from === to);
  const rows = [
    ...alike.map((group) => [group, formatNames([group[0].to])]),
    ...groupArrows(stays, ({ label }) => label).map((group) => [group, "the same state"]),
  ].map(
    ([group, to]) => `| ${formatNames([group[0].label])} | ${formatNames(group.map(({ from }) => from))} | ${to} |`,
  );
  const anywhere = [...machine.root.transitions.keys()];
  if (anywhere.length > 0) rows.push(`| ${formatNames(anywhere)} | any state | the same state |`);
  return [
    `## ${title}`,
    about,
    ["```mermaid", "stateDiagram-v2", ...lines.map((line) => `  ${line}`), "```"].join("\n"),
    ...(rows.length > 0 ? [["| event | in | leads to |", "| --- | --- | --- |", ...rows].join("\n")] : []),
  ].join("\n\n");
}

export function diagramsPage() {
  const opening = `# State machines

\`npm run diagrams\` writes this page from \`machines/\`, and a test fails when it is out of date. A word in brackets is
the outcome or the guard that chooses an arrow. An arrow with a guard and no event is taken as soon as its state is
entered, so that state's step is skipped. A table lists the events that keep a state, and those that leave many states
for the same one, of which not every arrow is drawn.`;
  return `${[opening, ...MACHINES.map(renderSection)].join("\n\n")}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) fs.writeFileSync(PAGE, diagramsPage());
