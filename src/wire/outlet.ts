import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { ApiError } from "./errors.js";

/** The way back to one client: a whole body, or a stream that begins with its first event. */
export class Outlet {
  readonly #response: ServerResponse;
  /** Events that arrive together leave together, in one write. Null when no write is due. */
  #unsent: string | null = null;

  constructor(response: ServerResponse) {
    this.#response = response;
  }

  /** From here on, a failure can only be told inside the stream. */
  get streaming(): boolean {
    return this.#response.headersSent;
  }

  /** Calls back if the client leaves before its answer is whole. */
  onHangUp(listener: () => void): void {
    const closed = (): void => void (this.#response.writableEnded || listener());
    if (this.#response.destroyed) closed();
    else this.#response.once("close", closed);
  }

  send(status: number, body: string, headers: OutgoingHttpHeaders = {}): void {
    const length = Buffer.byteLength(body);
    this.#response.writeHead(status, { "content-type": "application/json", ...headers, "content-length": length });
    this.#response.end(body);
  }

  refuse(error: ApiError): void {
    this.send(error.status, JSON.stringify({ error }));
  }

  open(headers: OutgoingHttpHeaders = {}): void {
    if (this.streaming) return;
    this.#response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache", ...headers });
    this.#write("");
  }

  event(data: string, name?: string): void {
    this.#write(`${name ? `event: ${name}\n` : ""}data: ${data.replaceAll("\n", "\ndata: ")}\n\n`);
  }

  comment(text: string): void {
    this.#write(`: ${text}\n\n`);
  }

  end(): void {
    this.open();
    this.#response.end(this.#unsent);
    this.#unsent = null;
  }

  #write(text: string): void {
    this.open();
    if (this.#unsent === null) setImmediate(() => this.#flush());
    this.#unsent = (this.#unsent ?? "") + text;
  }

  #flush(): void {
    if (this.#unsent !== null) this.#response.write(this.#unsent);
    this.#unsent = null;
  }
}
