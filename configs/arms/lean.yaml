# Every economy, but never asked for a graph: the cheapest honest control.
context:
  drop_reasoning: true
  latest_only: true
  output_cap: 2000
  fresh_repair: true
  minimal_close: true
  short_tools: true
  few_tools: true
  own_system: true
  brief_history: true
  reason_after_failure: true
stop:
  repairs: 1
  on_repeat: true
  at_plan_end: true
prompts: lean
page_prompts: page-lean
