agent: scripted
agents:
  scripted:
    harness: jsonl
    command: [node, ./agent.js]
notify: echo "$COUNTERSIGN_MESSAGE" >> notices.log
