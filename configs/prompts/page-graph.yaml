# The prompts of page-lean, and the request for a graph.
extends: page-lean
plan: Next actions
tools:
  first:
    system: Do the task on the page. In `then`, list every further action whose target you can already see.
text:
  first:
    system: Reply with actions, one on each line. CLICK n, TYPE n "text", DRAG n m, KEY name, WAIT or STOP.
    example:
      - "Put \"Oslo\" in the box and press Go.\n1 input\n2 button \"Go\""
      - "TYPE 1 \"Oslo\"\nCLICK 2"
text_with_screenshot:
  first:
    system: >-
      Reply with every action whose target you can see, one on each line:
      CLICK x y, TYPE x y "text", DRAG x y x2 y2, KEY name, WAIT or STOP, in pixels.
  failed:
    system: >-
      Say in one line why the last action failed. Then reply with every action whose target you can see, one on each
      line: CLICK x y, TYPE x y "text", DRAG x y x2 y2, KEY name, WAIT or STOP, in pixels.
