program: pi
install: npm install -g @earendil-works/pi-coding-agent@1.11.0
node: 22
command: ["{{program}}", --provider, hmm, --model, actor, -p, "{{task}}"]
env:
  PI_OFFLINE: "1"
  PI_SKIP_VERSION_CHECK: "1"
files:
  .pi/agent/models.json: |
    {"providers": {"hmm": {"baseUrl": "{{url}}", "api": "openai-completions", "apiKey": "{{key}}", "models": [{"id": "actor"}]}}}

recognize: inside pi, a coding agent harness
tools:
  shell: { name: bash, command: command }
  write: { name: write, path: path }
receipts:
  rules:
    - { tools: [bash], match: 'Command exited with code (?<exit>\d+)$' }
    # A success has no mark, so every other way for a command to fail must be named.
    - tools: [bash]
      match: Command (timed out after \S+ seconds|aborted|terminated without an exit code)$
      exit: null
    - match: ^(Validation failed|Tool |Operation aborted|No result provided|Invalid timeout|Working directory|Blocked)
      exit: null
    - { tools: [bash], exit: 0 }
    - { tools: [write, edit], match: "^Successfully ", exit: 0 }
  wrapping: ^\(no output\)|Command exited with code \d+$
  cut: '\[Showing (lines|last) '
