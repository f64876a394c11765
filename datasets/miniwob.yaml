# The repeatable MiniWoB++ pages, by split and family. Variants of a page are one family.
# The families stand in the order of the sha256 of their names, cut 20/20/60, so no result had a say.
# `miniwob` takes the first 8, 8 and 24 families of the splits; `miniwob-all` takes every page.
train:
  circle-center: [circle-center]
  click-checkboxes: [click-checkboxes, click-checkboxes-large, click-checkboxes-soft, click-checkboxes-transfer]
  find-greatest: [find-greatest]
  click-collapsible: [click-collapsible, click-collapsible-2, click-collapsible-2-nodelay, click-collapsible-nodelay]
  drag-shapes: [drag-shapes, drag-shapes-2, drag-single-shape]
  order-food: [order-food]
  simple-arithmetic: [simple-arithmetic, simple-algebra]
  count-shape: [count-shape]
  click-option: [click-option]
  multi-layouts: [multi-layouts, multi-orderings]
  guess-number: [guess-number]
  form-sequence: [form-sequence, form-sequence-2, form-sequence-3]
  enter-date: [enter-date]
  draw-circle: [draw-circle]
validation:
  find-midpoint: [find-midpoint]
  enter-text: [enter-text, enter-text-2, enter-text-dynamic]
  login-user: [login-user, login-user-popup]
  click-menu: [click-menu, click-menu-2]
  generate-number: [generate-number]
  count-sides: [count-sides]
  phone-book: [phone-book]
  text-transform: [text-transform]
  click-scroll-list: [click-scroll-list]
  scroll-text: [scroll-text, scroll-text-2]
  drag-items: [drag-items, drag-items-grid, drag-sort-numbers]
  find-word: [find-word]
  choose-list: [choose-list]
  social-media: [social-media, social-media-all, social-media-some]
test:
  read-table: [read-table, read-table-2]
  click-widget: [click-widget]
  click-shape: [click-shape]
  choose-date: [choose-date, choose-date-easy, choose-date-medium, choose-date-nodelay]
  use-slider: [use-slider, use-slider-2]
  draw-line: [draw-line]
  sign-agreement: [sign-agreement]
  copy-paste: [copy-paste, copy-paste-2]
  identify-shape: [identify-shape]
  number-checkboxes: [number-checkboxes]
  enter-time: [enter-time]
  odd-or-even: [odd-or-even]
  highlight-text: [highlight-text, highlight-text-2]
  book-flight: [book-flight, book-flight-nodelay]
  click-dialog: [click-dialog, click-dialog-2]
  focus-text: [focus-text, focus-text-2]
  buy-ticket: [buy-ticket]
  drag-box: [drag-box]
  hot-cold: [hot-cold]
  tic-tac-toe: [tic-tac-toe]
  bisect-angle: [bisect-angle]
  search-engine: [search-engine]
  click-color: [click-color]
  navigate-tree: [navigate-tree]
  click-test: [click-test, click-test-2, click-test-transfer]
  click-shades: [click-shades]
  click-tab: [click-tab, click-tab-2, click-tab-2-easy, click-tab-2-hard, click-tab-2-medium]
  use-spinner: [use-spinner]
  ascending-numbers: [ascending-numbers]
  click-button: [click-button, click-button-sequence]
  email-inbox:
    - email-inbox
    - email-inbox-delete
    - email-inbox-forward
    - email-inbox-forward-nl
    - email-inbox-forward-nl-turk
    - email-inbox-important
    - email-inbox-nl-turk
    - email-inbox-noscroll
    - email-inbox-reply
    - email-inbox-star-reply
  unicode-test: [unicode-test]
  right-angle: [right-angle]
  enter-password: [enter-password]
  resize-textarea: [resize-textarea]
  use-autocomplete: [use-autocomplete, use-autocomplete-nodelay]
  click-link: [click-link]
  text-editor: [text-editor]
  use-colorwheel: [use-colorwheel, use-colorwheel-2]
  drag-circle: [drag-circle]
  daily-calendar: [daily-calendar]
  grid-coordinate: [grid-coordinate]
