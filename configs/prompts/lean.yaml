# For arms with the context economies: each kind of call gets just what it needs.
tools:
  first:
    system: &tools Solve the task in {{file}}, then test it with `{{check}}`. When it passes, reply without a tool call.
  repair:
    system: *tools
    user: "{{task}}\n\n{{files}}\n\nThe check failed, so fix this:\n{{output}}"
  close:
    system: ""
    user: Your solution passed its check. Reply with one word.
text:
  first:
    system: &text Reply with a code block, then CHECK.
    example: &example
      - "Write a function to double a number.\nassert double(2) == 4"
      - "```python\ndef double(n):\n    return n * 2\n```\nCHECK"
    grammar: script
  # Without its example a small model writes its code again, grammar or not.
  next:
    system: Reply CHECK to test your code.
    example: ["Wrote solution.py", "CHECK"]
  repair:
    system: *text
    example: *example
    grammar: script
    # A small model copies its failed code when shown it, and explains at length unless the task comes last.
    user: "Avoid this mistake:\n{{output}}\n\n{{task}}"
  close:
    system: Reply DONE.
    example: [Passed., DONE]
    grammar: script
    user: "{{output}}"
  reminder: Reply with a code block, CHECK or DONE.
