import type { Tool } from "../../actor/types.js";
import { STOP } from "../../graph/types.js";

export type Observe = "screenshot" | "text";

const NUMBER = { type: "integer" };
const TEXT = { type: "string" };

/** The published actions. The text dialect takes the arguments in this order. */
export function toolsFor(observe: Observe): Tool[] {
  const [at, to] =
    observe === "text"
      ? [{ id: NUMBER }, { to_id: NUMBER }]
      : [
          { x: NUMBER, y: NUMBER },
          { to_x: NUMBER, to_y: NUMBER },
        ];
  return [
    tool("click", "Click.", at),
    tool("type", "Click a field and replace its text, or choose an option of a list.", { ...at, text: TEXT }),
    tool("drag", "Drag.", { ...at, ...to }),
    tool("key", "Press a key, such as Enter or Control+a.", { key: TEXT }),
    tool("wait", "Let the page catch up.", {}),
    tool(STOP, "Give up.", {}),
  ];
}

function tool(name: string, description: string, args: object): Tool {
  const parameters = { type: "object", properties: { reason: TEXT, ...args }, required: Object.keys(args) };
  return { type: "function", function: { name, description, parameters } };
}
