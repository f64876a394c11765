import { VERSION } from "../../config/version.js";
import { type Address, apiKey } from "./address.js";
import { type Answer, openTransport } from "./transport.js";

/** Makes exactly one request. To follow a redirect would be a second, which the ledger would not show. */
export interface Connection {
  /** Posts `body` if there is one. */
  send(path: string, options: { readonly body?: string; readonly signal: AbortSignal }): Promise<Answer>;
  close(): Promise<void>;
}

export async function connect(address: Address): Promise<Connection> {
  const key = apiKey();
  const { OPENAI_ORG_ID: organization, OPENAI_PROJECT_ID: project } = process.env;
  const headers = {
    accept: "application/json",
    "content-type": "application/json",
    "user-agent": `hmm/${VERSION}`,
    ...(key && { authorization: `Bearer ${key}` }),
    ...(organization && { "openai-organization": organization }),
    ...(project && { "openai-project": project }),
  };
  const { request, close } = await openTransport(address.shown);
  const send: Connection["send"] = (path, { body, signal }) => {
    const url = new URL(address.shown + path);
    url.search = String(new URLSearchParams(address.query));
    return request(url, { method: body === undefined ? "GET" : "POST", headers, body, signal });
  };
  return { send, close };
}
