import { existsSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { loadProfile } from "../../src/actor/profile.js";
import { requireSight } from "../../src/actor/sight.js";
import { hmm, scratch } from "../support/cli.js";
import { startServer } from "../support/server.js";
import { profileFile, withoutUserEndpoint } from "./support.js";

withoutUserEndpoint();

const lists = (id, owned_by) => ({ "/v1/models": () => ({ data: [{ id, owned_by }] }) });
const llamaServer = (vision) => ({
  ...lists("scripted", "llamacpp"),
  "/props": () => ({ modalities: { vision, audio: false } }),
});
const ollama = (shown) => ({
  ...lists("scripted:latest", "library"),
  "/api/show": async (request) => ((await json(request)).model === "scripted" ? shown : {}),
});
const BLIND_OLLAMA = ollama({ capabilities: ["completion"] });
const RUN = ["run", "--bench", "miniwob", "--model", "scripted"];

test.each([
  ["llama-server without a projector", llamaServer(false), {}, false],
  ["llama-server with one", llamaServer(true), {}, true],
  ["a text model in Ollama", BLIND_OLLAMA, {}, false],
  ["a vision model in Ollama", ollama({ capabilities: ["completion", "vision"] }), {}, true],
  ["an Ollama that lists no capabilities", ollama({}), {}, true],
  ["a server without a listing", { "/v1/models": () => ({}) }, {}, true],
  [
    "another server, which is not asked",
    { ...llamaServer(false), ...BLIND_OLLAMA, ...lists("scripted", "vllm") },
    {},
    true,
  ],
  ["a profile that says blind", llamaServer(true), { vision: false }, false],
])("%s", async (_, routes, settings, admitted) => {
  const { url, books } = await startServer(() => "fine", { routes });
  const asked = requireSight(await loadProfile({ actor: profileFile(settings), baseUrl: url, model: "scripted" }));
  if (admitted) await expect(asked).resolves.toBeUndefined();
  else await expect(asked).rejects.toThrow(/^scripted cannot see screenshots: add --observe text/);
  expect(books.calls).toBe(0);
});

test("a run on screenshots that the server would drop makes no call and no directory, and text needs no sight", async () => {
  const dir = scratch();
  const { url, books } = await startServer(() => "fine", { routes: BLIND_OLLAMA });
  const { exitCode, stderr } = await hmm(dir, [...RUN, "--base-url", url]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("--observe text")]);
  expect([books.calls, existsSync(join(dir, "runs"))]).toEqual([0, false]);
  expect(await hmm(dir, [...RUN, "--base-url", url, "--observe", "text", "--dry-run"])).toMatchObject({ exitCode: 0 });
});

test("a coordinator leaves the question to its workers, which have servers of their own", async () => {
  const { url } = await startServer(() => "fine", { routes: BLIND_OLLAMA });
  const queued = [...RUN, "--base-url", url, "--queue", "redis://127.0.0.1:1", "--dry-run"];
  expect(await hmm(scratch(), queued)).toMatchObject({ exitCode: 0 });
});
