import type { Vocabulary } from "../actor/dialects/types.js";
import type { AssistantMessage, ChatRequest } from "../actor/types.js";
import type { Units, View } from "../graph/view.js";
import type { Progress } from "./progress.js";
import type { Economies } from "./settings.js";

/** What an arm may know about a host's actions. */
export interface HostAdapter extends Vocabulary {
  /** Applies the economies that take knowledge of this host, before any other. With all off it changes nothing. */
  economize?(request: ChatRequest, economies: Economies, progress: Progress): ChatRequest;
  /** Turns a reply to an economized request into one in the host's own tools. */
  restore?(message: AssistantMessage): AssistantMessage;
  /** Present where the actions work a web page. */
  readonly page?: PageAdapter;
}

export interface PageAdapter {
  readonly observe: "screenshot" | "text";
  /** The view in the host's latest request. */
  shown(): View;
  calibrate(optics: Optics): void;
}

/** How screenshots are taken, and how actions point into them. */
export interface Optics {
  /** Image pixels to a page pixel. */
  readonly scale: number;
  readonly units: Units;
}
