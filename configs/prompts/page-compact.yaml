# The ordinary loop on a page, in few words.
extends: page-loop
tools:
  first:
    system: Do the task on the page.
text:
  first:
    system: Reply CLICK [n] or TYPE [n] "text".
text_with_screenshot:
  first:
    system: Reply CLICK x y, TYPE x y "text", DRAG x y x2 y2, KEY name, WAIT or STOP.
