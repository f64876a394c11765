# OLLAMA_CONTEXT_LENGTH=65536 ollama serve, then: ollama pull qwen3.5:4b
model: qwen3.5:4b
default_url: http://localhost:11434/v1
# Ollama takes top_k from the model's own file, and not from a request to this address.
sampling: { temperature: 0.6, top_p: 0.95, presence_penalty: 0 }
max_tokens: 32768
thinking:
  on: {}
  off: { reasoning_effort: none, temperature: 0.7, top_p: 0.8, presence_penalty: 1.5 }
concurrency: 1
call_timeout_s: 3600
