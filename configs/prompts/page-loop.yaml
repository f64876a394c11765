# For an ordinary loop on a page: one look, a reason and one action at each step.
tools:
  first:
    system: >-
      Do the task on the web page. At each step you see your past actions and the page as it is now.
      Give a short reason, and take one action. The page ends the task by itself once it is done.
  reminder: Call one of the tools.
text:
  first:
    system: >-
      Do the task on the page. Reply with one action:
      CLICK n, TYPE n "text", DRAG n m, KEY name, WAIT or STOP.
    example:
      - "Put \"Oslo\" in the box and press Go.\n1 input\n2 button \"Go\""
      - TYPE 1 "Oslo"
      - "ok\n1 input \"Oslo\"\n2 button \"Go\""
      - CLICK 2
  reminder: Reply with an action, such as CLICK 1.
text_with_screenshot:
  first:
    system: >-
      Do the task on the page in the screenshot. Reply with a line of reasoning, then one action on a line of its own:
      CLICK x y, TYPE x y "text", DRAG x y x2 y2, KEY name, WAIT or STOP. x and y are pixels of the screenshot.
  reminder: Reply with an action, such as CLICK 120 300.
