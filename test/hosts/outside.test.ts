import { chmodSync, cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, expect, test, vi } from "vitest";
import { loadHost } from "../../src/hosts/load.js";
import { calling } from "../proxy/support.js";
import { scratch } from "../support/cli.js";
import { RIGHT } from "../support/coder.js";
import { coder, runHost } from "./support.js";

const FIXTURES = fileURLToPath(new URL("fixtures", import.meta.url));
const SMALL = join(FIXTURES, "small.yaml");
const sh = (line) => calling({ tool: "sh", args: { line } });

afterEach(() => vi.unstubAllEnvs());

/** The small host with other settings, where the sandbox's user can read it even without a sandbox. */
function variant(yaml = "") {
  const dir = scratch();
  chmodSync(dir, 0o755);
  cpSync(FIXTURES, dir, { recursive: true });
  writeFileSync(join(dir, "mine.yaml"), `extends: small.yaml\n${yaml}\n`);
  return join(dir, "mine.yaml");
}

test.each(["bubblewrap", "none"])("a user's own host runs from one file (sandbox: %s)", async (sandbox) => {
  const { arms, server, out } = await runHost(variant(), coder, { tasks: 2, arms: ["native", "chisel"], sandbox });
  expect([arms.native.successes, arms.chisel.successes, arms.chisel.certified_substitutions]).toEqual([2, 2, 5]);
  expect(server.requests.every(({ model, temperature }) => model === "scripted" && temperature === undefined)).toBe(
    true,
  );
  expect(JSON.parse(readFileSync(join(out, "run.json"), "utf8")).experiment.host.name).toBe("mine");
});

test("the host in the docs is the one that is tested", () => {
  expect(readFileSync(new URL("../../docs/hosts.md", import.meta.url), "utf8")).toContain(readFileSync(SMALL, "utf8"));
});

test("a host reaches the proxy, but neither the endpoint nor its key", async () => {
  vi.stubEnv("OPENAI_API_KEY", "sk-real-secret");
  let port = null;
  const raw = (response, request) => {
    port = request.socket.localPort;
    response.writeHead(500).end();
  };
  const script = (_, call) => [{ raw }, sh(`env; (echo > /dev/tcp/127.0.0.1/${port}) 2>&1`)][call - 1] ?? "Done.";
  const { server } = await runHost(SMALL, script);
  const seen = server.requests.at(-1).messages.at(-1).content;
  expect(seen).toMatch(/OPENAI_API_KEY=hmm-.*Connection refused/s);
  expect(seen).not.toContain("sk-real-secret");
});

test("each process has a limit of CPU time, so that an endless solution does not take the whole episode", async () => {
  const { server } = await runHost(SMALL, (_, call) => (call === 1 ? sh("ulimit -t") : "Done."));
  expect(server.requests[1].messages.at(-1).content).toBe("status 0\n40\n");
});

test("a task's text stays text", async () => {
  const bench = join(scratch(), "odd.yaml");
  const prompt = "--help $(touch a) `b` '\"\nEOF\n{{key}} é";
  writeFileSync(
    bench,
    JSON.stringify([
      { id: "odd", prompt, public_tests: ["assert add(1, 1) == 2"], hidden_tests: ["assert add(1, 2) == 3"] },
    ]),
  );
  const { server } = await runHost(SMALL, () => "Done.", { bench });
  expect(server.requests[0].messages[1].content).toContain(prompt);
});

test("a host works on a task that is a folder", async () => {
  const bench = scratch();
  mkdirSync(join(bench, "add", "hidden"), { recursive: true });
  writeFileSync(
    join(bench, "add", "task.yaml"),
    "instruction: Write add.\nanswer: [solution.py]\ntest: python hidden.py\ncheck: 'true'\n",
  );
  writeFileSync(join(bench, "add", "hidden", "hidden.py"), "from solution import add\nassert add(1, 2) == 3\n");
  const script = (_, call) => (call === 1 ? sh(`cat > solution.py <<'EOF'\n${RIGHT}EOF`) : "Done.");
  expect((await runHost(SMALL, script, { bench })).arms.native.successes).toBe(1);
});

test("a second conversation in the episode is metered as side calls, and leaves the graph alone", async () => {
  const subagent = { tool: "sh", args: { line: `python3 ${FIXTURES}/agent.py Help` } };
  const script = (_, call) => (call === 1 ? calling(subagent, [{ tool: "done" }]) : "Helped.");
  const { events, arms } = await runHost(SMALL, script, { arms: ["chisel"] });
  expect([events("call").map(({ purpose }) => purpose), arms.chisel.certified_substitutions]).toEqual([
    ["act", "side"],
    1,
  ]);
});

test.each([
  ["step_limit", () => sh("true"), { steps: 2 }, 2],
  ["malformed", () => calling({ tool: "sh", args: {} }), {}, 3],
  ["time_limit", () => sh("sleep 600"), { seconds: 2 }, 1],
  ["overflow", () => ({ status: 400, error: "maximum context length exceeded" }), {}, 1],
  ["unfinished", () => calling({ tool: "sh", args: { line: 7 } }), {}, 1],
])("an episode settles as %s", async (outcome, script, limits, calls) => {
  const { events, server } = await runHost(SMALL, script, { limits });
  expect([events("end"), server.books.calls]).toMatchObject([[{ outcome }], calls]);
});

test("an interruption abandons the episode without waiting for the host", async () => {
  const abort = new AbortController();
  const script = () => {
    setTimeout(() => abort.abort(), 300);
    return sh("sleep 600");
  };
  const { halt, events } = await runHost(SMALL, script, { controls: { listen: () => ({ abort: abort.signal }) } });
  expect([halt.reason, events("end")]).toEqual(["interrupted", []]);
});

test("a host that cannot start, or an endpoint that refuses, settles nothing and says why", async () => {
  const broken = await runHost(variant("command: [python3, missing.py]"), coder);
  const refused = await runHost(SMALL, () => ({ status: 401 }));
  expect([broken.halt, refused.halt]).toMatchObject([
    { wrongSetup: true, reason: expect.stringMatching(/mine ended with exit code 2.*missing\.py/) },
    { wrongSetup: true, reason: expect.stringContaining("OPENAI_API_KEY") },
  ]);
  expect([...broken.events("end"), ...refused.events("end")]).toEqual([]);
});

test("what cannot work is refused before any call, with the fix", async () => {
  await expect(runHost(SMALL, coder, { dialect: "text" })).rejects.toThrow("needs tool calls");
  await expect(loadHost("vim")).rejects.toThrow("builtin, codex, dsh, pi, qwen-code");
  await expect(loadHost(variant("mounts: [gone]"))).rejects.toThrow("gone, which does not exist");
  await expect(loadHost(variant(`mounts: ["${process.cwd()}"]`))).rejects.toThrow("hidden tests");
  await expect(loadHost(variant("node: 999"))).rejects.toThrow("needs Node 999");
  await expect(loadHost(variant("notes: '('"))).rejects.toThrow(/mine\.yaml:2: .*regular expression/);
  await expect(loadHost(variant("files: {../x: a}"))).rejects.toThrow("mine.yaml:2");
  vi.stubEnv("PATH", scratch());
  vi.stubEnv("XDG_CACHE_HOME", scratch());
  await expect(loadHost("codex")).rejects.toThrow("run `npm install -g @openai/codex@");
});
