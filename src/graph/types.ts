import type { Units, View } from "./view.js";

/** One use of a host's tool, with literal arguments. */
export interface Action {
  readonly tool: string;
  readonly args: Readonly<Record<string, unknown>>;
}

/** What really happened when an action ran. */
export interface Receipt {
  /** Null when it could not be read, or a limit ended the action. */
  readonly exit: number | null;
  readonly output: string;
  /** Part of the output was lost to a cap. */
  readonly partial: boolean;
  /** What a page showed afterwards. */
  readonly view?: View;
  /** The page has ended the episode. */
  readonly ended?: boolean;
}

/** A condition on a receipt. Data, never code. */
export type Guard =
  | { readonly kind: "exit"; readonly code: number; readonly not: boolean }
  | { readonly kind: "contains" | "equals"; readonly text: string; readonly not: boolean }
  /** The predecessor succeeded, and the node's targets on the page are as they were in the view that the actor saw. */
  | { readonly kind: "unchanged"; readonly seen: View; readonly units?: Units };

export interface Node extends Action {
  /** The predecessor: the index of an earlier node, or ROOT. */
  readonly after: number;
  readonly guard: Guard;
}

/** Actions that the actor has decided ahead. They hang from the action that they were written with. */
export type Graph = readonly Node[];

export const ROOT = -1;

/** The tool of the node that ends an episode. Its `message` argument is the final message. */
export const DONE = "done";

/** The action that gives up on a page. */
export const STOP = "stop";
