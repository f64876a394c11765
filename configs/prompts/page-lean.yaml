# For arms with the context economies: few words, and a reason only after a failure.
extends: page-compact
text_with_screenshot:
  failed:
    system: >-
      Say in one line why the last action failed.
      Then reply CLICK x y, TYPE x y "text", DRAG x y x2 y2, KEY name, WAIT or STOP, in pixels.
