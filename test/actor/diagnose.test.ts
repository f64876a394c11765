import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { diagnoseActor } from "../../src/actor/diagnose.js";
import { loadProfile } from "../../src/actor/profile.js";
import { scratch } from "../support/cli.js";
import { tokensIn } from "../support/server.js";
import { counts, served, withoutUserEndpoint } from "./support.js";

withoutUserEndpoint();

const CACHED = { prompt_tokens_details: { cached_tokens: 0 } };
const reading = (most, details) => (body) => ({
  content: "Yes",
  usage: counts(Math.min(tokensIn([body.messages, body.tools]), most), 1, details),
});
const refusing = (body, call) => (call < 3 ? reading(999, CACHED)(body) : { status: 400, error: "prompt is too long" });

test.each([
  ["a sound server", reading(Infinity, CACHED), {}, []],
  ["no cached counts", reading(Infinity), {}, [/^usage warn .*--enable-prompt-tokens-details/]],
  ["no counts", () => ({ content: "Yes", usage: null }), {}, [/^usage fail .*include_usage/]],
  ["a dropped prompt", reading(4096, CACHED), {}, [/^context fail .*read 4096 tokens.*OLLAMA_CONTEXT_LENGTH/]],
  ["a small context", refusing, {}, [/^context warn .*overflow/]],
  ["tools left out", ({ messages }) => reading(Infinity, CACHED)({ messages }), {}, [/^tools warn .*--dialect text/]],
  ["no key", reading(Infinity, CACHED), { key: "right" }, [/^actor fail .*set OPENAI_API_KEY/]],
  ["another model", reading(Infinity, CACHED), { models: ["other"] }, [/^model warn .*--model/]],
])("%s", async (_, script, options, expected) => {
  const findings = await diagnoseActor((await served(script, {}, options)).profile);
  const troubles = findings.filter(({ status }) => status !== "ok").map((finding) => Object.values(finding).join(" "));
  expect(findings).not.toEqual([]);
  expect(troubles).toEqual(expected.map((line) => expect.stringMatching(line)));
});

test.each([
  ["counted", (text) => ({ content: "Yes", usage: counts(text + 300, 1) }), /^ok a screenshot adds 300 tokens/],
  ["dropped", (text) => ({ content: "Yes", usage: counts(text + 6, 1) }), /^fail .* adds 6 tokens.*--observe text/],
  ["refused", () => ({ status: 400, error: "x is not a multimodal model" }), /^fail .*--observe text/],
])("a screenshot that is %s", async (_, withImage, expected) => {
  const hasImage = ({ messages }) => JSON.stringify(messages).includes("data:image/png");
  const script = (body) => (hasImage(body) ? withImage(50) : { content: "Yes", usage: counts(50, 1) });
  const findings = await diagnoseActor((await served(script)).profile, { screenshots: true });
  const { status, detail, fix } = findings.find(({ name }) => name === "images");
  expect(`${status} ${detail} ${fix}`).toMatch(expected);
});

test("an embedded actor is examined without a download", async () => {
  const cache = scratch();
  vi.stubEnv("XDG_CACHE_HOME", cache);
  expect(await diagnoseActor(await loadProfile({ actor: "smol" }))).toMatchObject([
    { status: "ok", detail: expect.stringContaining("llama.cpp") },
    { status: "warn", detail: expect.stringContaining("will download") },
  ]);
  expect(readdirSync(cache)).toEqual([]);
});
