# The prompts of page-lean, and the request for a graph.
extends: page-lean
plan: Next actions
tools:
  first:
    system: Do the task on the page. In `then`, list every further action whose target you can already see.
text:
  first:
    example:
      - "Choose Rome and press Go.\n[1] radio \"Oslo\"\n[2] radio \"Rome\"\n[3] radio \"Bern\"\n[4] button \"Go\""
      - "CLICK [2] \"Rome\"\nCLICK [4] \"Go\""
      - &form "Write 12.5 in the box and press Go.\n[1] input\n[2] button \"Go\""
      - &plan "TYPE [1] \"12.5\"\nCLICK [2] \"Go\""
  next:
    example:
      - *form
      - *plan
      - "Write 12.5 in the box and press Go.\nDone so far: TYPE [1] \"12.5\"\n[1] input = \"12.5\"\n[2] button \"Go\""
      - CLICK [2] "Go"
text_with_screenshot:
  first:
    system: >-
      Reply with every action whose target you can see, one on each line:
      CLICK x y, TYPE x y "text", DRAG x y x2 y2, KEY name, WAIT or STOP.
  failed:
    system: >-
      Say in one line why the last action failed. Then reply with every action whose target you can see, one on each
      line: CLICK x y, TYPE x y "text", DRAG x y x2 y2, KEY name, WAIT or STOP.
