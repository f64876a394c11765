# HarnessMM: the actor writes its next actions with each action, and they run without a call while their guards hold.
extends: lean
control: cot-only
graph:
  write: true
  execute: true
prompts: graph
page_prompts: page-graph
