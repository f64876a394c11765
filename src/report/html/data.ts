import type { EventOf } from "../../ledger/events.js";
import type { TaskRow } from "../differ.js";
import type { Step } from "../steps.js";

/** What Node hands to the page. The page draws it, and estimates nothing. */

export type Span = readonly [low: number, high: number];

export interface Estimate {
  readonly label: string;
  readonly value: number;
  readonly interval: Span | null;
  /** A class from `colourOf`. */
  readonly colour: string;
}

/** Estimates on one axis, with the bar that they must clear. */
export interface Intervals {
  readonly kind: "intervals";
  readonly estimates: readonly Estimate[];
  readonly bar: number;
  readonly unit: "%" | "";
  /** Charts that stand side by side share it. */
  readonly domain: Span;
}

export interface Scatter {
  readonly kind: "scatter";
  readonly points: readonly { label: string; x: number; y: number; colour: string; partial?: boolean }[];
  readonly x: string;
  readonly y: string;
  /** Points of one colour are a course, and are joined in their order. */
  readonly joined?: boolean;
}

export interface Waterfall {
  readonly kind: "waterfall";
  readonly bars: readonly { label: string; from: number; to: number; text: string; colour: string }[];
}

export type Chart = Intervals | Scatter | Waterfall;

export interface TaskData {
  readonly arms: readonly string[];
  /** Positions in `arms` of the pair that is compared at first. */
  readonly pair: readonly [candidate: number, control: number];
  readonly rows: readonly TaskRow[];
}

export interface Played {
  readonly arm: string;
  readonly repeat: number;
  readonly attempt: number;
  /** Null for an abandoned attempt. */
  readonly end: EventOf<"end"> | null;
  readonly steps: readonly Step[];
}

/** All the attempts at one task. A text lies in the first pack that names it, and `needs` lists the other packs. */
export interface Pack {
  readonly attempts: readonly Played[];
  readonly texts: Readonly<Record<string, unknown>>;
  readonly needs: readonly number[];
}
