# The ordinary loop, in the fewest words that keep it working.
extends: loop
tools:
  first:
    system: Write {{file}}; run `{{check}}`; fix until it passes.
text:
  first:
    system: Reply with code, CHECK or DONE.
