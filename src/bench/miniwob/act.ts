import type { Optics } from "../../arms/adapter.js";
import type { Action } from "../../graph/types.js";
import { inPixels, type Point, type Target, type View } from "../../graph/view.js";
import { chordOf } from "./keys.js";
import { type Tab, VIEWPORT } from "./tab.js";

export type Result = { readonly exit: 0 | 1 | 2; readonly output: string };

export const OK: Result = { exit: 0, output: "ok" };

const LONGEST_TEXT = 1000;
/** Sortable lists follow a pointer that travels, and ignore one that jumps. */
const DRAG_STEPS = 10;

/** The point of the page that a target of this view means, or why there is none. */
export function pointOf(target: Target, view: View, optics: Optics): Point | string {
  if (view.type === "elements") {
    const id = "id" in target ? target.id : null;
    return view.elements.find((element) => element.id === id)?.point ?? `There is no element ${id}.`;
  }
  const { scale, units } = optics;
  const aimed = inPixels("x" in target ? target : { x: -1, y: -1 }, units, imageSize(scale));
  const [x, y] = [aimed.x / scale, aimed.y / scale];
  const inside = x >= 0 && x < VIEWPORT.width && y >= 0 && y < VIEWPORT.height;
  return inside ? { x, y } : `That is outside the page (${extentOf(optics)}).`;
}

export function extentOf({ scale, units }: Optics): string {
  const { width, height } = imageSize(scale);
  return units === "pixels" ? `${width}x${height} pixels` : "x and y from 0 to 1000";
}

function imageSize(scale: number): typeof VIEWPORT {
  return { width: Math.round(VIEWPORT.width * scale), height: Math.round(VIEWPORT.height * scale) };
}

/** Works the page with real mouse and key events. `points` are the action's targets. */
export async function perform(tab: Tab, { tool, args }: Action, [at, to]: readonly Point[]): Promise<Result> {
  if (tool === "click" && at) return click(tab, at);
  if (tool === "type" && typeof args.text === "object") return { exit: 2, output: "The text must be a string." };
  if (tool === "type" && at) return type(tab, at, String(args.text));
  if (tool === "drag" && at && to) return drag(tab, at, to);
  return tool === "key" ? press(tab, String(args.key)) : OK;
}

async function click(tab: Tab, at: Point): Promise<Result> {
  const [options] = await Promise.all([tab.call<string | null>("optionsAt", at), tab.page.mouse.click(at.x, at.y)]);
  return options === null ? OK : { exit: 0, output: `Type one of these into the list: ${options}` };
}

async function type(tab: Tab, at: Point, text: string): Promise<Result> {
  if (text.length > LONGEST_TEXT) return { exit: 2, output: `The text is over ${LONGEST_TEXT} characters.` };
  const list = await tab.call<{ chosen: boolean; options?: string } | null>("choose", at, text);
  if (list) return list.chosen ? OK : { exit: 1, output: `The list has only: ${list.options}` };
  await tab.page.mouse.click(at.x, at.y);
  const field = await tab.call<string | null>("selectField");
  if (!field) return { exit: 1, output: "No field there takes text." };
  // In "9:37 PM" the space would open a picker outside the page.
  const keys = field === "date" || field === "time" ? text.replaceAll(" ", "") : text;
  await (keys ? tab.page.keyboard.type(keys) : tab.page.keyboard.press("Delete"));
  return OK;
}

async function drag({ page: { mouse } }: Tab, at: Point, to: Point): Promise<Result> {
  await mouse.move(at.x, at.y);
  await mouse.down();
  await mouse.move(to.x, to.y, { steps: DRAG_STEPS });
  await mouse.up();
  return OK;
}

async function press(tab: Tab, key: string): Promise<Result> {
  const chord = chordOf(key);
  if (!chord) return { exit: 2, output: "There is no such key." };
  await tab.page.keyboard.press(chord);
  // A key scrolls on the next frame.
  await tab.call("frame");
  return OK;
}
