# The prompts of lean, and the request for a graph.
extends: lean
plan: >-
  Steps that you have already decided, with literal args. Each runs if the one before it exits 0, or as its `if` says.
  `after` names another step by index (-1 is this call). `done` ends the task.
select: |-
  {{task}}

  The last step gave:
  {{output}}

  Which step comes next? Reply with its number, or with 0 for none of them.
  {{options}}
tools:
  first:
    system: &tools >-
      Solve the task in {{file}}, then test it with `{{check}}`. When it passes, reply without a tool call.
      With each write, set `then` to [{{check_node}},{"tool":"done"}].
  repair:
    system: *tools
text:
  first:
    system: &text Reply with a code block, then CHECK and DONE.
    example: &example
      - "Write a function to double a number.\nassert double(2) == 4"
      - "```python\ndef double(n):\n    return n * 2\n```\nCHECK\nDONE"
  repair:
    system: *text
    example: *example
