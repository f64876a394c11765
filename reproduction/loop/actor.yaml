extends: smol
max_tokens: 384
