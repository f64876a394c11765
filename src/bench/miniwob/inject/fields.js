// Runs in the page: what typing needs. A native list opens outside the page, where no screenshot shows it, so it is
// kept shut, a click on it names its options, and typing chooses one.
(() => {
  const TYPED = /^(text|password|search|email|url|tel|number|date|time|textarea)$/;
  const optionsOf = (list) => [...list.options].map((option) => JSON.stringify(option.text)).join(", ");
  const isShut = (element) => element?.type === "select-one" && element.size <= 1;

  addEventListener("mousedown", (event) => {
    if (!isShut(event.target)) return;
    event.preventDefault();
    event.target.focus();
  });

  hmm.optionsAt = ({ x, y }) => {
    const list = document.elementFromPoint(x, y);
    return isShut(list) ? optionsOf(list) : null;
  };

  /** Null where there is no list. In a list of several choices, each call adds one. */
  hmm.choose = ({ x, y }, text) => {
    const list = document.elementFromPoint(x, y)?.closest("select");
    if (!list || list.disabled) return null;
    const named = (fold) => [...list.options].find((option) => fold(option.text) === fold(text.trim()));
    const option = named(String) ?? named((name) => name.toLowerCase());
    if (!option) return { chosen: false, options: optionsOf(list) };
    list.focus();
    option.selected = true;
    for (const type of ["input", "change"]) list.dispatchEvent(new Event(type, { bubbles: true }));
    return { chosen: true };
  };

  /** Readies the focused field to be typed over, and gives its type. Null where no field has the focus. */
  hmm.selectField = () => {
    const field = document.activeElement;
    if (field.isContentEditable) return document.execCommand("selectAll") ? "text" : null;
    if (!TYPED.test(field.type) || field.readOnly || field.disabled) return null;
    if (/date|time/.test(field.type)) {
      // A click lands on any part of a date, and a new focus on the first.
      field.blur();
      field.focus();
    } else field.select();
    return field.type;
  };
})();
