# Ablation: a graph is dropped after one node.
extends: chisel
control: cot-only
graph:
  max_fast_steps: 1
