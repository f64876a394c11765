/** Reads stored requests and messages. They hold whatever a client sent, so no shape is taken on trust. */

/** Gives the value stored under a hash, or undefined if it is not there. */
export type Texts = (hash: string) => unknown;

export type Piece = { readonly text: string } | { readonly mediaType: string; readonly base64: string };

export interface Said {
  readonly role: string;
  readonly pieces: readonly Piece[];
  readonly reasoning: string;
  /** Arguments are JSON text, or what the model wrote in its place. */
  readonly calls: readonly { readonly name: string; readonly arguments: string }[];
}

/** Only bitmaps that the record itself holds. An address, or an SVG with its scripts, stays text. */
const IMAGE = /^data:(image\/(?:png|jpeg|gif|webp));base64,([A-Za-z0-9+/=]+)$/;

/** The hashes of a request's messages. */
export function messagesIn(body: unknown): string[] {
  return listOf(fieldsOf(body).messages).map(String);
}

export function saidIn(message: unknown, texts: Texts): Said {
  const { role, content = null, reasoning, reasoning_content, tool_calls } = fieldsOf(message);
  return {
    role: asText(role),
    pieces: piecesOf(typeof message === "string" ? message : content, texts),
    reasoning: asText(reasoning || reasoning_content),
    calls: listOf(tool_calls).map((call) => {
      const { name, arguments: args } = fieldsOf(fieldsOf(call).function);
      return { name: asText(name), arguments: asText(args) };
    }),
  };
}

/** `content` is a message's content, an action's output or a view of a page. */
export function piecesOf(content: unknown, texts: Texts): Piece[] {
  return [content].flat().flatMap((given): Piece[] => {
    const part = fieldsOf(given).type === "stored" ? texts(String(fieldsOf(given).hash)) : given;
    const { type, text, image_url, elements } = fieldsOf(part);
    const [, mediaType, base64] = IMAGE.exec(asText(fieldsOf(image_url).url)) ?? [];
    if (mediaType && base64) return [{ mediaType, base64 }];
    const lines = listOf(elements).map((element) => `[${fieldsOf(element).id}] ${fieldsOf(element).text}`);
    const shown = type === "elements" ? lines.join("\n") : asText(type === "text" ? text : part);
    return shown === "" ? [] : [{ text: shown }];
  });
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : value === undefined || value === null ? "" : JSON.stringify(value);
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
