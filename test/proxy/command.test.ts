import { once } from "node:events";
import OpenAI from "openai";
import { expect, onTestFinished, test } from "vitest";
import { hmm, scratch } from "../support/cli.js";
import { startServer } from "../support/server.js";
import { bash, calling, held, readUntil, step, user } from "./support.js";

async function started(cwd, server, ...flags) {
  const child = hmm(cwd, ["proxy", "--base-url", server.url, "--model", "scripted", ...flags]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const lines = String(await once(child.stdout, "data"));
  const [, baseURL, apiKey] = /^OPENAI_BASE_URL=(http:\/\/127\.0\.0\.1:\d+\/v1)\nOPENAI_API_KEY=(\S+)\n$/.exec(lines);
  return { child, client: new OpenAI({ baseURL, apiKey, maxRetries: 0 }) };
}

test("it prints its address and key, then its totals, and leaves a directory that verifies but makes no claim", async () => {
  const cwd = scratch();
  const usage = { prompt_tokens: 1200, completion_tokens: 34 };
  const server = await startServer(() => ({ ...calling(bash("build"), [{ tool: "done" }]), usage }));
  const { child, client } = await started(cwd, server, "--arm", "chisel", "--host", "pi");
  const messages = [user("Go")];
  await step(client, messages);
  await step(client, messages);
  child.kill("SIGINT");
  const { stdout, exitCode } = await child;
  expect([exitCode, stdout.split("\n").at(-1)]).toEqual([
    0,
    "chisel: 1,234 tokens (1,200 in; 34 out), 1 call, 1 substitution",
  ]);
  const aggregate = JSON.parse((await hmm(cwd, ["aggregate", "--json"])).stdout);
  expect(aggregate).toMatchObject({ benefit_claim_eligible: false, arms: { chisel: { successes: null } } });
  expect([(await hmm(cwd, ["verify"])).exitCode, (await hmm(cwd, ["gates"])).exitCode]).toEqual([0, 1]);
});

test("SIGTERM does not wait for a reply under way, and counts its call", async () => {
  const { child, client } = await started(scratch(), await startServer(held().script));
  const body = { model: "scripted", messages: [user("Hi")], stream: true };
  await readUntil(await client.chat.completions.create(body).asResponse(), "Early");
  child.kill("SIGTERM");
  expect(await child).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("1 call (1 of unknown cost)") });
});

test("a wrong call gets one line", async () => {
  const [cwd, server] = [scratch(), await startServer(() => "")];
  for (const [flags, words] of [
    [["--port", new URL(server.url).port], "choose another --port"],
    [["--port", "70000"], "65535"],
    [["--host", "vim"], "codex, dsh, pi, qwen-code"],
    [["--arm", "direct"], "uses no tools"],
  ]) {
    const { exitCode, stderr } = await hmm(cwd, ["proxy", "--base-url", server.url, "--model", "m", ...flags]);
    expect([exitCode, stderr.split("\n")]).toEqual([2, [expect.stringContaining(words)]]);
  }
});
