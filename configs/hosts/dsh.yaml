# DeepSeek Harness.
program: dsh
# It leaves its peer dependencies to the installer, and these versions are known to fit together.
install: >-
  npm install --prefix "${XDG_CACHE_HOME:-$HOME/.cache}/hmm/hosts/dsh" --legacy-peer-deps
  @deepseek-ai/{dsh@0.1.0-rc.8,cordis@4.0.1}
  @deepseek-ai/cordis-plugin-{group@1.0.1,hmr@1.0.16,include@1.0.6,loader@1.0.2,timer@1.1.3}
  @deepseek-ai/dsh-{anonymous-user-id,atomic-write,bash-local,code-runtime,compaction,fs,invariants}@0.1.0-rc.8
  @deepseek-ai/dsh-{output-retention,sandbox,scope,session-telemetry,session-title-llm,shell,spill}@0.1.0-rc.8
  @deepseek-ai/dsh-{subagent-in-process-driver,timeout,workflow}@0.1.0-rc.8
node: 22
command: ["{{program}}", --profile, headless, "{{task}}"]
env:
  DSH_TELEMETRY_DISABLED: "1"
  # Its own sandbox cannot start inside hmm's.
  DSH_PERMISSION_MODE: danger-full-access
files:
  .dsh/cordis.patch.yml: |
    - id: llm-pi-ai
      config:
        providers:
          hmm: {apiKeyEnv: OPENAI_API_KEY, api: openai-completions, baseURL: "{{url}}", models: [{id: actor}]}
    - {id: agent-default-model, config: {provider: hmm, model: actor}}
    - {id: session-title-llm, disabled: true}

recognize: powered by DeepSeek Harness
notes: ^Current runtime context\.
tools:
  shell: { name: bash, command: command, directory: workdir, also: { description: Run the check } }
  write: { name: write, path: file_path }
  rare:
    [
      create_goal,
      get_goal,
      update_goal,
      exit_plan_mode,
      glob,
      grep,
      interrupt_agent,
      list_agents,
      job_*,
      ralph,
      read_image,
      send_message,
      skill,
      str_replace_editor,
      subagent*,
      todo_write,
      web_search,
      workflow,
    ]
  approval_arguments: [sandbox_permissions, justification]
receipts:
  rules:
    # A success has no mark, so every other way for a command to fail must be named.
    - match: ^(Error:|started background job)|\[(killed by signal:|timed out after|sandbox:)
      exit: null
    - { tools: [bash], match: '^(.*\n)?\[exit code: (?<exit>\d+)\]' }
    - { tools: [bash], exit: 0 }
    - { tools: [write], match: '(Created|Updated) file\n</content>$', exit: 0 }
    - { tools: [edit], match: 'updated successfully\.$', exit: 0 }
    - { tools: [read], match: ^<path>, exit: 0 }
  wrapping: '^\(no output\)|\[stderr\]\n|\[exit code: \d+\]$'
  cut: \(Omitted \d+ bytes|\[output truncated|\[some output was dropped
