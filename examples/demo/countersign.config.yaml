# The demo's agent is a script that plays fixed moves. For a real one, run the plan with --agent claude.
agent: scripted
agents:
  scripted:
    harness: jsonl
    command: [node, ./agent/scripted.js]
