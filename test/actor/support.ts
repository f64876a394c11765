import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, onTestFinished, vi } from "vitest";
import { openMeter } from "../../src/actor/meter.js";
import { openActor } from "../../src/actor/open.js";
import { loadProfile } from "../../src/actor/profile.js";
import { fingerprint } from "../../src/config/hash.js";
import { eventSchema } from "../../src/ledger/events.js";
import { scratch } from "../support/cli.js";
import { sendEvents, startServer } from "../support/server.js";

export const user = (content) => ({ role: "user", content });
export const assistant = (content, more = {}) => ({ role: "assistant", content, ...more });
export const HELLO = { messages: [user("Hello")] };
export const RUN = {
  type: "function",
  function: { name: "run", parameters: { properties: { command: { type: "string" }, next: { type: "array" } } } },
};

export function withoutUserEndpoint() {
  beforeEach(() => {
    for (const name of ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"]) vi.stubEnv(name, undefined);
  });
  afterEach(() => vi.unstubAllEnvs());
}

export function profileFile(settings) {
  const file = join(scratch(), "mine.yaml");
  writeFileSync(file, typeof settings === "string" ? settings : JSON.stringify(settings));
  return file;
}

/** A meter over a real actor, with all that it wrote down. */
export async function metered(profile) {
  const { actor, close } = await openActor(profile);
  onTestFinished(close);
  const events = [];
  const stored = new Map();
  const costs = [];
  const journal = {
    record: (event) => events.push(eventSchema.parse(event)),
    store(value) {
      stored.set(fingerprint(value), value);
      return fingerprint(value);
    },
  };
  const controller = new AbortController();
  const { signal } = controller;
  const meter = openMeter({ actor, profile, journal, seed: 7, signal, onUsage: (tokens) => costs.push(tokens) });
  return {
    ask: (request = HELLO, label = {}) => meter(request, { request: 1, purpose: "act", ...label }),
    replies: () => events.filter(({ type }) => type === "reply"),
    ...{ actor, events, stored, costs, controller },
  };
}

/** The same, against a scripted server. */
export async function served(script, settings = {}, options = {}) {
  const server = await startServer(script, options);
  const profile = await loadProfile({ actor: profileFile(settings), baseUrl: server.url, model: "scripted" });
  return { server, profile, ...(await metered(profile)) };
}

export const delta = (part, finish_reason = null) => ({ choices: [{ index: 0, delta: part, finish_reason }] });
export const streaming = (...chunks) => ({ raw: (response) => sendEvents(response, chunks) });
export const counts = (prompt_tokens, completion_tokens, more = {}) => ({ prompt_tokens, completion_tokens, ...more });
