# For an ordinary loop on a page: one look and one action at each step.
tools:
  first:
    system: >-
      Do the task on the web page. At each step you see your past actions and the page as it is now.
      Give a short reason, and take one action. The page ends the task by itself once it is done.
  reminder: Call one of the tools.
text:
  # A small model copies any rarer action that the system text names, and picks better when it repeats a target's name.
  first:
    system: Do the task on the page. Reply CLICK [n] or TYPE [n] "text".
    example:
      - "Choose Rome and press Go.\n[1] radio \"Oslo\"\n[2] radio \"Rome\"\n[3] radio \"Bern\"\n[4] button \"Go\""
      - CLICK [2] "Rome"
      - "ok\n[1] radio \"Oslo\"\n[2] radio \"Rome\" checked\n[3] radio \"Bern\"\n[4] button \"Go\""
      - CLICK [4] "Go"
      - "Write 12.5 in the box and press Go.\n[1] input\n[2] button \"Go\""
      - TYPE [1] "12.5"
      - "ok\n[1] input = \"12.5\"\n[2] button \"Go\""
      - CLICK [2] "Go"
  reminder: Reply CLICK [n], TYPE [n] "text", DRAG [n] [m], KEY name, WAIT or STOP.
text_with_screenshot:
  first:
    system: >-
      Do the task on the page in the screenshot. Reply with a line of reasoning, then one action on a line of its own:
      CLICK x y, TYPE x y "text", DRAG x y x2 y2, KEY name, WAIT or STOP.
  reminder: Reply with an action, such as CLICK 120 300.
