// The files that `init` writes.
import type { Detected } from "./detect/project.js";

export function formatStarterPlan({ test, setup }: Detected): string {
  return `# Check this plan with \`countersign plan plan.yaml\`, then run it with \`countersign run plan.yaml\`.
name: my-plan

# Binding: every agent is told these.
decisions:
  - No new dependencies

# Prepares each clean checkout, for agents and for gates.
${setup === undefined ? "# setup: npm ci" : `setup: ${setup}`}

# Any task field can stand here.
defaults:
  # Must exit 0 on the very tree that would land. ${test === undefined ? "None was found, so give one." : "This one was found in the repository."}
  ${test === undefined ? "# gate: npm test" : `gate: ${test}`}

tasks:
  - id: first
    title: Say what to do, in one line # also the commit message
    objective: |
      Say what should be true afterwards, and why. The agent sees this task only.
    files: [src/**, test/**] # all that it may change
    acceptance:
      - Something that can be checked

  # - id: second
  #   title: Format the code
  #   needs: [first] # starts once that has landed
  #   run: npx prettier --write src # a command in place of an agent
`;
}

export function formatStarterConfig(agent: string): string {
  return `# Every key is optional. Paths are relative to this file.

# Does the tasks that name no agent.
agent: ${agent}

# Writes more tests for each result without seeing its source, which exposes source that was fitted to the tests.
# It costs one more session of an agent and one more run of the gate for each attempt.
# challenger: ${agent}

# How many tasks run at once, and how many gates, if yours cannot share the machine.
# concurrency: 4
# gate_concurrency: 1

# Gives each gate a loopback of its own, for tests that start a server on a fixed port.
# gate_network: private

# Paths that every task may change.
# always_allow: ["**/*.snap"]

# Rules of your own.
# policies: [./policies/no-console.ts]

# Any other program as an agent.
# agents:
#   mine:
#     harness: text
#     command: [my-agent, --yes]
`;
}
