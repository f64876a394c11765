# Ablation: the node runs, and the actor is called all the same.
extends: chisel
control: cot-only
graph:
  call_anyway: true
