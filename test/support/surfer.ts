// biome-ignore-all lint/suspicious/noThenProperty: `then` is the wire name of a graph
import { PNG } from "pngjs";

/** A reply in the tools dialect: the first action, and the others as its graph. */
export const plan = ({ tool, args }, ...then) => ({
  calls: [{ name: tool, args: then.length ? { ...args, then } : args }],
});
export const click = (target) => ({ tool: "click", args: target });
export const type = (target, text) => ({ tool: "type", args: { ...target, text } });

/**
 * A scripted actor for pages, which reads only its request: the instruction, its past actions, and the list of elements
 * or the pixels of the screenshot. It tests the machinery, and says nothing about any model.
 */
export function surfer({ messages, tools }) {
  const parts = messages
    .filter(({ role }) => role === "user" || role === "tool")
    .map(({ content }) => (typeof content === "string" ? [{ text: content }] : content));
  const [instruction, past = ""] = parts[0][0].text.split("\n");
  const image = parts.at(-1).find((part) => part.image_url);
  const page = image ? pixels(image.image_url.url) : elements(parts.at(-1).at(-1).text);
  const [pattern, solve] = (image ? BY_PIXELS : BY_ELEMENTS).find(([pattern]) => pattern.test(instruction)) ?? [];
  if (!pattern) return plan({ tool: "stop", args: {} });
  const done = past.startsWith("Done so far")
    ? past.match(/\b(CLICK|TYPE|DRAG|KEY) /g)
    : messages.filter(({ role }) => role === "tool");
  const [next, ...later] = solve(page, ...pattern.exec(instruction).slice(1)).slice(done.length);
  if (!next) return plan({ tool: "stop", args: {} });
  return tools[0].function.parameters.properties.then ? plan(next, ...later) : plan(next);
}

const submit = (page) => click(page.buttons.at(-1));
const enter = (page, ...texts) => [...texts.map((text, at) => type(page.fields[at], text)), submit(page)];

/** Each gives all the actions that solve a task, from the first. */
const FORMS = [
  [/^Enter the username "(.*)" and the password "(.*)" into/, enter],
  [/^Enter "(.*)" into the text field/, enter],
  [/^Enter the password "(.*)" into both/, (page, word) => enter(page, word, word)],
  [/^Focus into the textbox/, (page) => [click(page.fields[0])]],
  [/^Click the button\.$/, (page) => [submit(page)]],
];

const BY_PIXELS = [...FORMS, [/^Drag the circle (\w+)/, (page, way) => [drag(page.coloured[0], way), submit(page)]]];

const BY_ELEMENTS = [
  ...FORMS,
  [/^Click on the "(.*)" button/, (page, name) => [click(page.named(name, "button"))]],
  [/^Click on the link "(.*)"/, (page, name) => [click(page.named(name, "link"))]],
  [/^Click on (Tab #\d)/, (page, name) => [click(page.named(name))]],
  [/^Close the dialog box/, (page) => [click(page.named("Close"))]],
  [/^Expand the section below/, (page) => [click(page.all[0]), submit(page)]],
  [/^Select (.*) from the list/, (page, name) => enter(page, name)],
  [
    /^Select (.*) from the scroll list/,
    (page, names) => [...names.split(", ").map((name) => type(page.fields[0], name)), submit(page)],
  ],
  [
    /^Select (.*) and click Submit/,
    (page, names) => [
      ...names
        .split(", ")
        .flatMap((name) => page.named(name) ?? [])
        .map(click),
      submit(page),
    ],
  ],
  [/^Enter (.*) as the (?:date|time)/, enter],
  [/^Enter the value of (.*) into/, (page, name) => enter(page, page.words[page.words.indexOf(name) + 1])],
  [/^Solve the math problem/, (page) => enter(page, String(calculate(...page.words[0].split(" "))))],
  [/^Copy the text in the textarea/, (page) => copy(page)],
];

const calculate = (a, sign, b) => ({ "+": +a + +b, "-": a - b, x: a * b })[sign];
const key = (name) => ({ tool: "key", args: { key: name } });
const copy = (page) => [
  click(page.all[0]),
  key("ctrl+a"),
  key("Ctrl+C"),
  click(page.fields[0]),
  key("Control+v"),
  submit(page),
];

function drag({ x, y }, way) {
  const [dx, dy] = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] }[way];
  return { tool: "drag", args: { x, y, to_x: x + 30 * dx, to_y: y + 30 * dy } };
}

function elements(text) {
  const lines = [...text.matchAll(/^\[(\d+)\] (\w+)(?: ("(?:[^"\\]|\\.)*"))?/gm)];
  const where = (test) => lines.filter(([, , kind, name]) => test(kind, name)).map(([, id]) => ({ id: Number(id) }));
  return {
    all: where(() => true),
    fields: where((kind) => /^(input|password|select|date|time)$/.test(kind)),
    buttons: where((kind) => kind === "button"),
    words: lines.map(([, , , name]) => JSON.parse(name ?? "null")),
    named: (wanted, only) => where((kind, name) => name === JSON.stringify(wanted) && kind === (only ?? kind))[0],
  };
}

/** The centres of the larger patches of one colour, from the top down, that do not reach the image's edge. */
function pixels(url) {
  const { width, height, data } = PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
  const colourAt = (at) => data.readUIntBE(at * 4, 3);
  const seen = new Uint8Array(width * height);
  const patches = [];
  for (let start = 0; start < seen.length; start++) {
    if (seen[start]) continue;
    const [colour, patch] = [colourAt(start), [start]];
    const box = { left: width, right: 0, top: Math.floor(start / width), bottom: 0 };
    seen[start] = 1;
    for (const at of patch) {
      box.left = Math.min(box.left, at % width);
      box.right = Math.max(box.right, at % width);
      box.bottom = Math.max(box.bottom, Math.floor(at / width));
      for (const next of [at - 1, at + 1, at - width, at + width]) {
        if (seen[next] !== 0 || colourAt(next) !== colour) continue;
        seen[next] = 1;
        patch.push(next);
      }
    }
    const solid =
      patch.length > seen.length / 300 && patch.length > ((box.right - box.left) * (box.bottom - box.top)) / 2;
    if (solid && box.left > 0) patches.push({ colour, x: (box.left + box.right) >> 1, y: (box.top + box.bottom) >> 1 });
  }
  const where = (test) => patches.filter(({ colour }) => test(colour)).map(({ x, y }) => ({ x, y }));
  // A button's face darkens under the pointer.
  const isFace = (colour) => colour % 0x010101 === 0 && colour > 0xd0d0d0 && colour < 0xffffff;
  return {
    fields: where((colour) => colour === 0xffffff),
    buttons: where(isFace),
    coloured: where((colour) => colour !== 0xffffff && !isFace(colour)),
  };
}
