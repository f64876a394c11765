# For arms with the context economies: few words, and a reason only after a failure.
extends: page-compact
text:
  first:
    system: &text Do the task on the page. Reply CLICK [n] or TYPE [n] "text".
    example:
      - "Choose Rome and press Go.\n[1] radio \"Oslo\"\n[2] radio \"Rome\"\n[3] radio \"Bern\"\n[4] button \"Go\""
      - CLICK [2] "Rome"
      - "Write 12.5 in the box and press Go.\n[1] input\n[2] button \"Go\""
      - TYPE [1] "12.5"
  next:
    system: *text
    example:
      - "Write 12.5 in the box and press Go.\n[1] input\n[2] button \"Go\""
      - TYPE [1] "12.5"
      - "Write 12.5 in the box and press Go.\nDone so far: TYPE [1] \"12.5\"\n[1] input = \"12.5\"\n[2] button \"Go\""
      - CLICK [2] "Go"
text_with_screenshot:
  failed:
    system: >-
      Say in one line why the last action failed.
      Then reply CLICK x y, TYPE x y "text", DRAG x y x2 y2, KEY name, WAIT or STOP.
