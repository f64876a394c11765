/** What a page shows at one moment. */
export type View = Screenshot | ElementList;

/** A PNG as a data URL, in the form that a message carries it. */
export type Screenshot = { readonly type: "image_url"; readonly image_url: { readonly url: string } };

export function screenshotOf(base64Png: string): Screenshot {
  return { type: "image_url", image_url: { url: `data:image/png;base64,${base64Png}` } };
}

export type ElementList = { readonly type: "elements"; readonly elements: readonly Element[] };

export interface Element {
  /** Stays with the element for the whole episode. */
  readonly id: number;
  /** What the actor reads about it, such as `checkbox "Tea" checked`. */
  readonly text: string;
  /** Left, top, width and height. */
  readonly box: readonly number[];
  /** Where a click on it lands: a spot that nothing covers. */
  readonly point: Point;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** How an actor names a point of a screenshot: in its pixels, or from 0 to 1000 along each side. */
export type Units = "pixels" | "thousandths";

export function inPixels({ x, y }: Point, units: Units, image: { width: number; height: number }): Point {
  return units === "pixels" ? { x, y } : { x: (x * image.width) / 1000, y: (y * image.height) / 1000 };
}

export type Target = Point | { readonly id: number };

/** Where an action's arguments aim: nowhere for a key, two places for a drag. */
export function targetsOf(args: Readonly<Record<string, unknown>>): Target[] {
  return ["", "to_"].flatMap((prefix): Target[] => {
    const [id, x, y] = ["id", "x", "y"].map((name) => args[prefix + name]);
    const element = id === undefined ? [] : [{ id: numberOf(id) }];
    return x === undefined || y === undefined ? element : [...element, { x: numberOf(x), y: numberOf(y) }];
  });
}

/** Some tool parsers hand numbers over as text. */
function numberOf(value: unknown): number {
  return typeof value === "number" || (typeof value === "string" && value.trim()) ? Number(value) : Number.NaN;
}
