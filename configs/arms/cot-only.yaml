# chisel with one setting off: the graph is written, but never executed.
extends: chisel
graph:
  execute: false
