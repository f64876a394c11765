program: codex
install: npm install -g @openai/codex@0.177.4
node: 20
# Codex's own sandbox cannot start inside hmm's.
command: ["{{program}}", exec, --skip-git-repo-check, --sandbox, danger-full-access, "{{task}}"]
files:
  .codex/config.toml: |
    model = "actor"
    model_provider = "hmm"
    check_for_update_on_startup = false
    analytics.enabled = false
    feedback.enabled = false
    features = {plugins = false, remote_plugin = false, apps = false, daemon_auto_start = false, daemon_updates = false}
    model_providers.hmm = {name = "hmm", base_url = "{{url}}", env_key = "OPENAI_API_KEY", wire_api = "responses"}

recognize: running in the Codex CLI|^You are Codex
notes: ^<environment_context>
tools:
  shell: { name: exec_command, command: cmd, directory: workdir }
  rare: [write_stdin, view_image, list_agent_models, message_user__*, multi_agent_v1__*, goals__*]
  approval_arguments: [sandbox_permissions, justification, prefix_rule]
receipts:
  rules:
    - { tools: [exec_command], match: '^Chunk ID: \w+\nWall time: [^\n]*\nProcess exited with code (?<exit>-?\d+)\n' }
  wrapping: '^Chunk ID: .*?\nOutput:\n'
  cut: '\nOutput:\nWarning: truncated output'
