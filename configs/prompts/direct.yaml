# One call, which is always in the text dialect.
tools:
  first:
    system: ""
text:
  first:
    system: Reply with only a code block.
    example:
      - "Write a function to double a number.\nassert double(2) == 4"
      - "```python\ndef double(n):\n    return n * 2\n```"
    grammar: code
