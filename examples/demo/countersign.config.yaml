# The demo's agent is a script that plays fixed moves. For a real one, run the plan with --agent claude.
agent: scripted
# Mutants of the changed lines would make the demo slower. Remove this line to see them.
mutation_budget: 0s
agents:
  scripted:
    harness: jsonl
    command: [node, ./agent/scripted.js]
