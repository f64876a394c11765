# One call and no tools: the floor for cost.
one_call: true
prompts: direct
page_prompts: page-graph
