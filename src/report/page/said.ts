import { type Child, html, type Markup } from "../html/markup.js";
import { asText, fieldsOf, messagesIn, type Piece, type Said, saidIn, type Texts } from "../messages.js";

export function pieces(all: readonly Piece[]): Markup[] {
  return all.map((piece) =>
    "text" in piece
      ? block(piece.text)
      : html`<img alt="Screenshot" src="data:${piece.mediaType};base64,${piece.base64}">`,
  );
}

/** HTML drops a newline that directly follows the tag, so the text's own first one is kept. */
export function block(text: string): Markup {
  return html`<pre>\n${text}</pre>`;
}

export function fold(title: Child, content: Child, open = false): Markup {
  return html`<details ${open && "open"}><summary>${title}</summary>${content}</details>`;
}

export function said({ reasoning, pieces: content, calls }: Said): Child {
  const written = calls.map(({ name, arguments: args }) => block(`${name} ${args}`));
  return [reasoning !== "" && fold("Reasoning", block(reasoning)), pieces(content), written];
}

/** All that a call sent: its messages, then its tools and settings. */
export function request(hash: string, texts: Texts): Child {
  const { messages: _, tools, ...settings } = fieldsOf(texts(hash));
  const turns = messagesIn(texts(hash)).map((message) => saidIn(texts(message), texts));
  const rest = JSON.stringify({ ...settings, tools: texts(asText(tools)) }, null, 2);
  return [turns.map((turn) => html`<h5>${turn.role}</h5>${said(turn)}`), fold("Settings and tools", block(rest))];
}

/** The last message of a request: what the actor was answering. */
export function lastSaid(hash: string, texts: Texts): Said {
  return saidIn(texts(messagesIn(texts(hash)).at(-1) ?? ""), texts);
}

/** Short arguments stay on the action's line. Long ones, such as a file's content, get blocks of their own. */
export function argumentsOf(args: unknown, opens: (text: string) => boolean): { line: string; blocks: Markup[] } {
  const entries = Object.entries(fieldsOf(args)).map(([name, value]) => [name, asText(value)] as const);
  const isLong = ([, text]: readonly [string, string]): boolean => text.length > 80 || text.includes("\n");
  return {
    line: entries.flatMap((entry) => (isLong(entry) ? [] : [entry.join(": ")])).join(", "),
    blocks: entries.filter(isLong).map(([name, text]) => fold(name, block(text), opens(text))),
  };
}
