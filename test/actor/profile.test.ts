import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { describeActor, loadProfile } from "../../src/actor/profile.js";
import { UsageError } from "../../src/config/errors.js";
import { sha256 } from "../../src/config/hash.js";
import { startServer } from "../support/server.js";
import { profileFile, withoutUserEndpoint } from "./support.js";

withoutUserEndpoint();

test("with nothing set, the actor is the embedded Qwen", async () => {
  expect(await loadProfile({})).toMatchObject({ name: "qwen", dialect: "tools", source: { kind: "hub" } });
});

test("an address alone is enough when the server has one model, and costs no call", async () => {
  const { url, books } = await startServer(() => "", { models: ["/srv/models/only.gguf"] });
  vi.stubEnv("OPENAI_BASE_URL", url);
  const profile = await loadProfile({});
  expect(profile).toMatchObject({ model: "/srv/models/only.gguf", dialect: "tools", thinks: true, scripted: false });
  expect([describeActor(profile).model, books.calls]).toEqual(["only.gguf", 0]);
  expect((await loadProfile({ actor: "smol" })).source.kind).toBe("hub");
});

test("among several models, one must be named", async () => {
  const { url } = await startServer(() => "", { models: ["a", "b"] });
  await expect(loadProfile({ baseUrl: url })).rejects.toThrow(/lists 2 models \(a, b\): name one with --model/);
  vi.stubEnv("OPENAI_MODEL", "b");
  expect((await loadProfile({ baseUrl: url })).model).toBe("b");
});

test("flags beat the profile, which beats the environment, which beats a default address", async () => {
  const [flag, file, environment] = await Promise.all([1, 2, 3].map(async () => (await startServer(() => "")).url));
  vi.stubEnv("OPENAI_BASE_URL", environment);
  vi.stubEnv("OPENAI_MODEL", "environment");
  const actor = profileFile({ base_url: file, model: "file" });
  const choices = [{ actor, baseUrl: flag, model: "flag" }, { actor }, { actor: "qwen-vllm" }];
  expect(await Promise.all(choices.map(loadProfile))).toMatchObject([
    { model: "flag", source: { shown: flag } },
    { model: "file", source: { shown: file } },
    { model: "environment", source: { shown: environment } },
  ]);
});

test("the description leaves out what does not change results", async () => {
  const [one, other] = await Promise.all([1, 2].map(async () => (await startServer(() => "")).url));
  const described = async (baseUrl, settings) =>
    describeActor(await loadProfile({ actor: profileFile(settings), baseUrl }));
  const plain = await described(one, {});
  expect(await described(other, { concurrency: 9, retries: 0, prices: { input: 1, output: 2 } })).toEqual(plain);
  expect(await described(one, { extra_body: { top_a: 1 } })).not.toEqual(plain);
});

test("local weights are found beside their profile, and described by name and hash", async () => {
  const actor = profileFile({ extends: "smol", weights: "tuned.gguf" });
  writeFileSync(join(dirname(actor), "tuned.gguf"), "bytes");
  const description = describeActor(await loadProfile({ actor }));
  expect(description).toMatchObject({ model: "tuned.gguf", weights: { files: { "tuned.gguf": sha256("bytes") } } });
  expect(JSON.stringify(description)).not.toContain(dirname(actor));
});

test.each([
  [() => ({ actor: "qwn" }), /neither a file nor one of the actors: qwen, /],
  [() => ({ actor: "configs/absent.yaml" }), /neither a file nor/],
  [() => ({ actor: "models/absent.gguf" }), /no file or folder/],
  [() => ({ actor: profileFile("extends: smol\nsampling:\n  temprature: 1\n") }), /mine.yaml:3: unknown key/],
  [() => ({ actor: profileFile("extra_body:\n  max_tokens: 5\n") }), /mine.yaml:1: .*hmm itself sets/],
  [() => ({ actor: "smol", model: "m" }), /runs inside hmm/],
  [() => ({ model: "m" }), /give --base-url/],
  [() => ({ baseUrl: "localhost:8000" }), /^the address "localhost:8000" is not an http/],
  [() => ({ baseUrl: "ftp://me:secret@host?key=secret" }), /^the address "host" is not/],
  [() => ({ baseUrl: "http://me:secret@host.invalid" }), /^the address of host.invalid holds a user or password/],
])("a wrong choice gets one line (%#)", async (choice, message) => {
  const error = await loadProfile(choice()).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
});
