# Alibaba Cloud Model Studio. Put its key in OPENAI_API_KEY, and give your region's address with --base-url, such as
# https://dashscope-intl.aliyuncs.com/compatible-mode/v1
model: qwen3.5-flash
sampling: { temperature: 0.6, top_p: 0.95, top_k: 20, presence_penalty: 0 }
max_tokens: 32768
# Here max_tokens would not limit thinking. Models before Qwen3.5 lack this field.
max_tokens_field: max_completion_tokens
extra_body: { enable_thinking: true }
thinking:
  on: { enable_thinking: true }
  off: { enable_thinking: false, temperature: 0.7, top_p: 0.8, presence_penalty: 1.5 }
