# SmolLM2-360M-Instruct (Apache-2.0), embedded. It runs on two cores, and cannot call tools.
weights: HuggingFaceTB/SmolLM2-360M-Instruct
dialect: text
sampling: { temperature: 0 }
max_tokens: 512
thinks: false
