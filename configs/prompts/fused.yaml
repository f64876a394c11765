# The harness checks by itself, so the actor is asked for the answer alone.
extends: lean
tools:
  first:
    system: &tools Solve the task in {{file}}. It is tested after each write.
  repair:
    system: *tools
text:
  first:
    system: &text Reply with only a code block.
    example: &example
      - "Write a function to double a number.\nassert double(2) == 4"
      - "```python\ndef double(n):\n    return n * 2\n```"
    grammar: code
  repair:
    system: *text
    example: *example
    grammar: code
