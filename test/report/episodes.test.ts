import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { hmm, scratch } from "../support/cli.js";
import { additions, coder } from "../support/coder.js";
import { needPages } from "../support/pages.js";
import { startServer } from "../support/server.js";
import { click, plan } from "../support/surfer.js";
import { AWKWARD, htmlOf, useBrowser } from "./support.js";

const open = useBrowser();
const SAID = `\n${AWKWARD}\u001b[2J`;

/** Three tasks, of which the last needs a repair and has an awkward id. The first call fails. */
async function codingRun(...flags) {
  const dir = scratch();
  const server = await startServer((body, call) => {
    const reply = coder(body);
    return call === 1 ? { status: 429 } : reply.calls ? { ...reply, content: SAID, reasoning: "Hm." } : reply;
  });
  const bench = additions(dir, 3);
  writeFileSync(
    bench,
    readFileSync(bench, "utf8").replace('"add-2"', () => JSON.stringify(`../${AWKWARD}`)),
  );
  const run = await hmm(dir, [
    "run",
    "--bench",
    bench,
    "--split",
    "all",
    "--base-url",
    server.url,
    "--out",
    "run",
    ...flags,
  ]);
  expect(run).toMatchObject({ exitCode: 0 });
  return { dir, server };
}

async function trajectoriesOf(dir) {
  expect(await hmm(dir, ["report", "run", "--format", "atif"])).toMatchObject({ exitCode: 0, stdout: "run/atif" });
  const files = readdirSync(join(dir, "run/atif")).filter((name) => name.endsWith(".json"));
  return files.map((name) => JSON.parse(readFileSync(join(dir, "run/atif", name), "utf8")));
}

test("episodes show calls, the graph, substitutions and fallbacks, and what was said stays text", async (context) => {
  const { dir } = await codingRun();
  const file = await htmlOf(dir, "run");
  const page = await open(context, file);
  await page.locator("#table").getByRole("button", { name: AWKWARD }).click();
  const chisel = page.locator("article.arm-2");
  await chisel.waitFor();
  const kinds = await chisel
    .locator(".steps > li:not(:has(> .trouble))")
    .evaluateAll((all) => all.map((it) => it.className));
  expect(kinds.join(" ")).toBe("call substitution fallback call substitution substitution");
  expect(await chisel.locator(".fallback").innerText()).toContain("a guard was false");
  expect(await chisel.locator(".graph li").evaluateAll((all) => all.map((it) => it.matches(".ran")))).toEqual([
    true,
    false,
    true,
    true,
  ]);
  expect(await chisel.locator(".call > pre").first().textContent()).toBe(SAID.replace("\u001b", "␛"));
  const request = page.locator("article.arm-0 details:has([data-request])").last();
  await request.locator("summary").first().press("Enter");
  expect(await request.innerText()).toContain(AWKWARD);
  expect(await page.locator("#opened").textContent()).toBe(`../${AWKWARD}`);
  expect([await page.locator("img").count(), await page.title()]).toEqual([0, expect.stringContaining("hmm")]);

  const packs = [...readFileSync(file, "utf8").matchAll(/id="pack-\d+">([^<]+)/g)];
  const stored = packs.flatMap(([, pack]) => Object.keys(JSON.parse(gunzipSync(Buffer.from(pack, "base64"))).texts));
  expect(stored.sort().map((hash) => `${hash}.json`)).toEqual(readdirSync(join(dir, "run/transcripts")).sort());

  writeFileSync(join(dir, "run/transcripts", `${stored[0]}.json`), '"forged"');
  expect(await hmm(dir, ["report", "run"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("1 altered text"),
  });
});

test("ATIF adds up to the server's books, and a substitution is a step without a call", async () => {
  const { dir, server } = await codingRun("--arm", "native", "chisel", "fused");
  const all = await trajectoriesOf(dir);
  const steps = all.flatMap((it) => it.steps);
  const total = (items, count) => items.reduce((sum, item) => sum + (count(item) ?? 0), 0);
  expect(all).toHaveLength(9);
  expect({
    calls: total(steps, (it) => it.llm_call_count) + total(all, (it) => it.extra.failed_calls.length),
    input: total(all, (it) => it.final_metrics.total_prompt_tokens),
    output: total(steps, (it) => it.metrics?.completion_tokens),
  }).toEqual(server.books);
  for (const trajectory of all) {
    expect(trajectory.steps.map((it) => it.step_id)).toEqual(trajectory.steps.map((_, at) => at + 1));
    expect(trajectory.final_metrics).not.toHaveProperty("total_cached_tokens");
  }
  const chisel = all.find(({ extra }) => extra.arm === "chisel" && extra.task === "add-0");
  expect(chisel).toMatchObject({ schema_version: "ATIF-v1.7", extra: { score: { passed: 2, total: 2 } } });
  const [task, written, checked, done] = chisel.steps.slice(-4);
  expect(task).toMatchObject({ source: "user", message: expect.stringContaining("This is task 0") });
  expect(written).toMatchObject({ message: SAID, reasoning_content: "Hm.", llm_call_count: 1 });
  expect(checked).toMatchObject({
    llm_call_count: 0,
    tool_calls: [{ function_name: "run", arguments: { command: "python check.py" } }],
    observation: { results: [{ source_call_id: checked.tool_calls[0].tool_call_id }] },
  });
  expect([checked.metrics, done.llm_call_count, done.extra.substitution.certified]).toEqual([undefined, 0, true]);
  expect(steps.filter((it) => it.extra?.supplied_by === "harness").length).toBeGreaterThan(0);
});

test("screenshots are in the page, and beside the trajectories", async (context) => {
  await needPages(context);
  const dir = scratch();
  const { url } = await startServer(({ messages, tools }) => {
    const stop = { tool: "stop", args: {} };
    if (messages.some(({ role }) => role === "tool") || JSON.stringify(messages).includes("Done so far"))
      return plan(stop);
    const graph = tools[0].function.parameters.properties.then ? [click({ x: 470, y: 620 }), stop] : [];
    return plan(click({ x: 60, y: 220 }), ...graph);
  });
  const flags = ["--split", "train", "--limit", "2", "--observe", "screenshot", "--sandbox", "none", "--out", "run"];
  expect(await hmm(dir, ["run", "--bench", "miniwob", "--base-url", url, ...flags])).toMatchObject({ exitCode: 0 });
  const page = await open(context, await htmlOf(dir, "run"));
  expect(await page.locator(".scope").innerText()).toContain("observing screenshot");
  await page.locator("#table .link").first().click();
  const width = await page
    .locator("article.arm-0 .call > img")
    .first()
    .evaluate((it) => it.decode().then(() => it.naturalWidth));
  expect(await page.locator(".substitution .receipt img").count()).toBe(1);
  expect(await page.locator("article.arm-0 .call > img").count()).toBe(1);
  const [{ steps }] = await trajectoriesOf(dir);
  const { source } = steps.find(({ source }) => source === "user").message.find(({ type }) => type === "image");
  expect(source.media_type).toBe("image/png");
  expect(PNG.sync.read(readFileSync(join(dir, "run/atif", source.path))).width).toBe(width);
});

test("shards of one run give one report", async () => {
  const { dir, server } = await codingRun("--shard", "1/2");
  expect((await hmm(dir, ["report", "run", "--format", "md"])).stdout).toContain("Missing: shard 2 of 2.");
  const flags = ["--split", "all", "--base-url", server.url, "--shard", "2/2", "--out", "other"];
  await hmm(dir, ["run", "--bench", join(dir, "additions.yaml"), ...flags]);
  const { stdout } = await hmm(dir, ["report", "run", "other"]);
  expect(readFileSync(join(dir, stdout), "utf8")).toContain("3 solved against 3");
});

test("a reply that met a stop string says what the server left out", async (context) => {
  const dir = scratch();
  const { url } = await startServer(() => "```python\nx = 1\n```\nCHECK\nDONE");
  writeFileSync(join(dir, "plain.yaml"), "dialect: text\nthinks: false\n");
  const flags = ["--actor", "plain.yaml", "--base-url", url, "--split", "all", "--out", "run"];
  await hmm(dir, ["run", "--bench", additions(dir, 1), ...flags]);
  const page = await open(context, await htmlOf(dir, "run"));
  await page.locator("#table .link").click();
  expect(await page.locator("article.arm-2").innerText()).toContain('leaves out a closing "HECK\\nDONE"');
  expect(await page.locator("article.arm-0").innerText()).not.toContain("leaves out");
});
