# For an ordinary loop, where every call starts the same way.
tools:
  first:
    system: >-
      Solve the task in {{file}}, then test it with `{{check}}`.
      If the check fails, fix your solution. When it passes, reply without a tool call.
text:
  first:
    system: >-
      Solve the task. A code block is saved as {{file}}. CHECK tests it, RUN runs a command, DONE ends the task.
    example:
      - "Write a function to double a number.\nassert double(2) == 4"
      - "```python\ndef double(n):\n    return n * 2\n```"
      - Wrote solution.py
      - CHECK
      - Check passed
      - DONE
  reminder: Reply with a code block, CHECK or DONE.
