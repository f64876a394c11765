import { win32 } from "node:path";
import { UsageError } from "../../config/errors.js";

export interface Address {
  readonly kind: "endpoint";
  /** The base address without its query, which may hold a secret. */
  readonly shown: string;
  readonly query: Readonly<Record<string, string>>;
}

export function parseAddress(text: string): Address {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    const given = text.trim().replace(/^.*@|\?.*$/gs, "");
    throw new UsageError(`the address "${given}" is not an http or https URL, such as http://localhost:8000/v1`);
  }
  if (url.username || url.password) {
    throw new UsageError(`the address of ${url.host} holds a user or password: put the key in OPENAI_API_KEY instead`);
  }
  const path = url.pathname.replace(/(\/chat\/completions)?\/*$/, "") || "/v1";
  return { kind: "endpoint", shown: url.origin + path, query: Object.fromEntries(url.searchParams) };
}

/** The key, or null for a server that needs none. */
export function apiKey(): string | null {
  const key = process.env.OPENAI_API_KEY?.trim() || null;
  if (key && /[^ -~]/.test(key)) throw new UsageError("OPENAI_API_KEY holds a line break or a character outside ASCII");
  return key;
}

/** Servers echo keys, whole or with the middle starred. */
export function withoutSecrets(text: string, address: Address): string {
  const secrets = [apiKey() ?? "", ...Object.values(address.query)].filter((secret) => secret.length >= 4);
  const hidden = secrets.reduce((rest, secret) => rest.replaceAll(secret, "[key]"), text);
  // An escape is no part of a word, so that JSON stays JSON.
  return hidden.replace(/\\.|[\w*-]+/g, (word) => (word.includes("***") ? "[key]" : word));
}

/** A server's words as one short line. */
export function quotable(text: string, address: Address): string {
  const line = withoutSecrets(text, address)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return line.length > 240 ? `${line.slice(0, 237)}...` : line.replace(/\.$/, "");
}

/** llama-server and vLLM name a model by its path on their disk. */
export function withoutPath(model: string): string {
  return win32.isAbsolute(model) ? win32.basename(model) : model;
}
