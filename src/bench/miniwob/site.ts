import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

/** A name that no resolver knows, so only this server can answer for it. */
export const ORIGIN = "http://miniwob.invalid";

/** Holds each page in a frame, which costs half of what a navigation does. */
export const HOLDER = "/holder.html";
const HOLDER_HTML = "<style>iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0 }</style><body>";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** `sandbox` also rules out new windows, dialogs and downloads. */
const POLICY =
  "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:; sandbox allow-scripts allow-same-origin allow-forms";

export interface Site {
  /** The browser sends every request here, and nothing is passed on. */
  readonly proxy: string;
  /** Never the same twice, so that the browser restores no form and colours no link as visited. */
  addressOf(page: string): string;
  close(): void;
}

/** Serves the pages on loopback. `read` gives the file at a path such as `/core/core.js`. */
export async function serve(read: (path: string) => Uint8Array | undefined): Promise<Site> {
  const server = createServer(({ url = "" }, response) => {
    const path = url.startsWith(`${ORIGIN}/`) ? url.slice(ORIGIN.length).replace(/\?.*/, "") : null;
    const file = path === HOLDER ? HOLDER_HTML : path && read(path);
    if (!path || !file) return void response.writeHead(404).end();
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, {
      "content-type": type,
      "cache-control": "max-age=86400",
      "content-security-policy": POLICY,
    });
    response.end(file);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  let visits = 0;
  return {
    proxy: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    addressOf: (page) => `${ORIGIN}/miniwob/${page}.html?visit=${++visits}`,
    close: () => server.close().closeAllConnections(),
  };
}
