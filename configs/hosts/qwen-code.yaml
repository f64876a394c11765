program: qwen
install: npm install -g @qwen-code/qwen-code@0.24.4
node: 22
command: ["{{program}}", --auth-type, openai, --yolo, -p, "{{task}}"]
env:
  OPENAI_MODEL: actor
files:
  .qwen/settings.json: |
    {"general": {"enableAutoUpdate": false}, "privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false}}

recognize: ^You are Qwen Code
notes: ^<system-reminder>
tools:
  shell: { name: run_shell_command, command: command, directory: directory }
  write: { name: write_file, path: file_path }
  rare: [agent, list_agents, get_goal, update_goal, glob, grep_search, notebook_edit, skill, tool_call, tool_search]
receipts:
  rules:
    - tools: [run_shell_command]
      match: '\nExit Code: (?<exit>\d+)\nSignal: \(none\)\nProcess Group PGID: [^\n]*$'
    - { tools: [write_file], match: "^Successfully ", exit: 0 }
    - { tools: [edit], match: '^The file: [^\n]* has been updated|^Created new file', exit: 0 }
  # The receipt repeats the command, in which a guard must not find its text.
  wrapping: '^.*?\nDirectory: [^\n]*\nOutput: (\(empty\))?|\nError: \(none\)\nExit Code: [^\n]*\nSignal: [^\n]*\n[^\n]*$'
  cut: ^Tool output was too large
