import { type Child, html, type Markup, sourceOf } from "../html/markup.js";

export function fill(element: Element, content: Child): void {
  element.innerHTML = sourceOf(content);
}

/** For elements that the page itself has just written. */
export function find<T extends Element = HTMLElement>(root: ParentNode, selector: string): T {
  const element = root.querySelector<T>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

/** Listens for clicks on whatever inside `root` has `data-NAME`, now or later. */
export function onClick(root: HTMLElement, name: string, act: (value: string, element: HTMLElement) => void): void {
  root.addEventListener("click", ({ target }) => {
    const element = target instanceof Element ? target.closest<HTMLElement>(`[data-${name}]`) : null;
    if (element) act(element.dataset[name] ?? "", element);
  });
}

/** A menu whose value is the position of the choice. */
export function menu(name: string, label: string, choices: readonly string[], chosen = 0): Markup {
  const options = choices.map(
    (choice, at) => html`<option value="${at}" ${at === chosen && "selected"}>${choice}</option>`,
  );
  return html`<label>${label} <select name="${name}">${options}</select></label>`;
}

export function choiceOf(root: ParentNode, name: string): number {
  return Number(root.querySelector<HTMLSelectElement>(`select[name=${name}]`)?.value ?? 0);
}

export function taskButton(task: string): Markup {
  return html`<button class="link" data-task="${task}">${task}</button>`;
}

/** Draws once the element has a width, and again when that changes. Gives a way to draw at will. */
export function keepDrawn(element: HTMLElement, draw: (width: number) => Node): () => void {
  let drawn = 0;
  const redraw = (): void => {
    drawn = element.clientWidth;
    if (drawn > 0) element.replaceChildren(draw(drawn));
  };
  new ResizeObserver(() => element.clientWidth !== drawn && requestAnimationFrame(redraw)).observe(element);
  redraw();
  return redraw;
}
