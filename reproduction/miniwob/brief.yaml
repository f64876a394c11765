# The model runs on to any cap, so a low one keeps the run short.
extends: smol
max_tokens: 64
