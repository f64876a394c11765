# Qwen3.5-4B, embedded, with the sampling that its model card advises for coding with thinking on.
weights: unsloth/Qwen3.5-4B-GGUF/Qwen3.5-4B-Q4_K_M.gguf
context: 65536
sampling: { temperature: 0.6, top_p: 0.95, top_k: 20, min_p: 0, presence_penalty: 0 }
max_tokens: 32768
# Qwen's vision models are trained to point from 0 to 1000, whatever the size of the image.
coordinates: thousandths
extra_body:
  chat_template_kwargs: { enable_thinking: true }
thinking:
  on:
    chat_template_kwargs: { enable_thinking: true }
  off:
    chat_template_kwargs: { enable_thinking: false }
    temperature: 0.7
    top_p: 0.8
    presence_penalty: 1.5
