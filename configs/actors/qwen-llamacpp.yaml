# llama-server -hf unsloth/Qwen3.5-4B-GGUF:Q4_K_M --jinja --ctx-size 65536
extends: qwen
weights: null
default_url: http://localhost:8080/v1
concurrency: 1
call_timeout_s: 3600
