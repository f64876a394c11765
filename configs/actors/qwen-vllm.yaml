# vllm serve Qwen/Qwen3.5-4B --reasoning-parser qwen3 --enable-auto-tool-choice --tool-call-parser qwen3_coder \
#   --enable-prompt-tokens-details
extends: qwen
weights: null
default_url: http://localhost:8000/v1
concurrency: 16
