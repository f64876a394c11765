// Runs in the page: lists what a person would see, in reading order. It reads no id, class or data attribute, since
// pages keep their answers there.
(() => {
  const CONTROLS = "button, input, textarea, select, option";
  const SPOTS = [0.5, 0.25, 0.75, 0.05, 0.95];
  const ids = new Map();

  hmm.elements = () =>
    [...visit(document.body)].map(({ node, ...element }) => {
      if (!ids.has(node)) ids.set(node, ids.size + 1);
      return { id: ids.get(node), ...element };
    });

  function* visit(parent) {
    for (const node of parent.childNodes) {
      if (node instanceof Text) yield* listed(node, node.data.trim() && words(node));
      if (!(node instanceof Element) || node.id === "query") continue;
      const inside = node.matches("button, textarea, option") ? [] : [...visit(node)];
      if (node.matches(CONTROLS)) yield* listed(node, control(node));
      else if (inside.length === 0 || node.matches("svg")) yield* listed(node, drawing(node));
      yield* inside;
    }
  }

  function listed(node, text) {
    const place = text && placeOf(node);
    return place ? [{ node, text, ...place }] : [];
  }

  /** Null for what is hidden, covered or scrolled away. */
  function placeOf(node) {
    const element = node instanceof Text ? node.parentElement : node;
    if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return null;
    const range = new Range();
    range.selectNode(node);
    // A pointer passes through the inside of an outline.
    const behind = getComputedStyle(element).fill === "none" && element.ownerSVGElement;
    const reached = (hit) => hit === behind || (node === element ? element.contains(hit) : hit === element);
    for (const { left, top, width, height } of (node === element ? element : range).getClientRects()) {
      if (width < 1 || height < 1) continue;
      const spots = SPOTS.flatMap((v) => SPOTS.map((h) => ({ x: left + h * width, y: top + v * height })));
      const point = spots.find(({ x, y }) => reached(document.elementFromPoint(x, y)));
      if (point) return { box: [left, top, width, height], point };
    }
    return null;
  }

  function words({ data, parentElement: parent }) {
    const style = getComputedStyle(parent);
    if (parent.closest("label")?.control?.checkVisibility() || unpainted(style.color)) return null;
    if (parent instanceof SVGElement) return `text ${quoted(data)} ${style.fontSize} ${style.fill}`;
    const inviting = style.cursor === "pointer" || style.textDecorationLine === "underline";
    return `${inviting ? "link" : "text"} ${quoted(data)}`;
  }

  function control(element) {
    const { localName: tag, type, value, labels, placeholder } = element;
    const states = ["checked", "selected", "disabled"].filter((state) => element[state] === true);
    if (tag === "button" || tag === "option") return [tag, quoted(element.textContent), ...states].join(" ");
    if (type === "submit" || type === "button") return ["button", quoted(value), ...states].join(" ");
    const label = [...(labels ?? [])].map(({ textContent }) => textContent).join(" ") || placeholder;
    const shown = type === "password" ? "*".repeat(value.length) : (element.selectedOptions?.[0]?.text ?? value);
    const content = shown && type !== "checkbox" && type !== "radio" ? [`= ${JSON.stringify(shown)}`] : [];
    const kind = tag === "input" && type !== "text" ? type : tag;
    return [kind, ...(label?.trim() ? [quoted(label)] : []), ...content, ...states].join(" ");
  }

  /** Something without words: an icon, a picture, a shape or a coloured box. */
  function drawing(element) {
    const style = getComputedStyle(element);
    const { width, height } = element.getBoundingClientRect();
    const size = `${Math.round(width)}x${Math.round(height)}`;
    const icon = /url\("[^"]*\/([\w-]+)\.png"/.exec(style.content)?.[1];
    if (icon) return `icon ${quoted(icon)}`;
    if (element.matches("img, canvas, svg") || style.backgroundImage !== "none") return `image ${size}`;
    if (element instanceof SVGGeometryElement) return `${element.localName} ${size} ${style.fill}`;
    if (unpainted(style.backgroundColor) && style.borderTopWidth === "0px") return null;
    return `box ${size} ${style.backgroundColor}`;
  }

  const unpainted = (colour) => /^rgba\(.*, 0\)$/.test(colour);
  const quoted = (text) => JSON.stringify(text.replace(/\s+/g, " ").trim());
})();
