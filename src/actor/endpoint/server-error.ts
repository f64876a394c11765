import type { IncomingHttpHeaders } from "node:http";
import { isRecord } from "../../config/objects.js";

/** What a server said in place of a reply. It has no status where it came inside a 200. */
export class ServerError extends Error {
  readonly code: unknown;
  readonly type: unknown;

  constructor(
    readonly status: number | undefined,
    said: unknown,
    readonly headers: IncomingHttpHeaders = {},
  ) {
    const fields = isRecord(said) ? said : {};
    const words = fields.message || said || "no message";
    super(typeof words === "string" ? words : JSON.stringify(words));
    this.code = fields.code;
    this.type = fields.type;
  }
}
