import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { officialPages } from "../../../src/bench/miniwob/benchmark.js";
import { serve } from "../../../src/bench/miniwob/site.js";
import { startPages } from "../../../src/bench/miniwob/stage.js";
import { Crash } from "../../../src/config/errors.js";
import { hmm, scratch } from "../../support/cli.js";
import { ledgerOf } from "../../support/coder.js";
import { needPages } from "../../support/pages.js";
import { startServer } from "../../support/server.js";
import { click, surfer } from "../../support/surfer.js";

beforeEach(needPages);

/** A stage where the page `own` has `body`, and every other page is the official one. */
async function stageWith(body, patienceMs = 30_000) {
  const official = await officialPages();
  const own = `<!DOCTYPE html><script src="../core/core.js"></script><link rel="stylesheet" href="../core/core.css">
    <script>function genProblem() {} onload = () => core.startEpisode()</script><div id="query">Go.</div>${body}`;
  const read = (path) => (path === "/miniwob/own.html" ? Buffer.from(own) : official(path));
  const stage = await startPages(read, { observe: "text", sandboxed: false, patienceMs });
  onTestFinished(() => stage.close());
  return stage;
}

const proc = (pid, file) => {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
};
const isAlive = (pid) => /^State:\s+[^Z\s]/m.test(proc(pid, "status"));

function descendants(root) {
  const parents = readdirSync("/proc").map((pid) => [
    Number(pid),
    Number(/^PPid:\s+(\d+)/m.exec(proc(pid, "status"))?.[1]),
  ]);
  const below = (pid) => parents.flatMap(([child, parent]) => (parent === pid ? [child, ...below(child)] : []));
  return below(root);
}

/** Starts `hmm run` on one instance, which the scripted actor can solve. */
async function start(script, ...flags) {
  const dir = scratch();
  const server = await startServer((body, call) => script(body, call, child));
  const args = ["run", "--bench", "miniwob", "--split", "validation", "--limit", "1", "--concurrency", "1"];
  const child = hmm(dir, [...args, "--base-url", server.url, "--sandbox", "none", "--out", "run", ...flags]);
  return { dir, out: join(dir, "run"), child, server };
}

test("a page reaches no other server, and a link does not lose the episode", async () => {
  const other = await startServer(() => "reached");
  const url = `${other.url}/chat/completions`;
  const post = `fetch('${url}', {method: 'POST', mode: 'no-cors', body: '{\\'messages\\':[]}'.replaceAll('\\'', '\\x22')})`;
  const stage = await stageWith(`<button onclick="${post}.catch(() => this.textContent = 'refused')">fetch</button>
    <a href="${url}">link</a> <button onclick="this.textContent = String(window.open('${url}'))">window</button>`);
  const page = await stage.open("miniwob/own/0");
  for (const id of [1, 2, 3]) await page.act(click({ id }));
  expect(await page.view()).toBe('[1] button "refused"\n[2] link "link"\n[3] button "null"');
  expect(other.books.calls).toBe(0);
});

test("the browser's proxy passes nothing on", async () => {
  const [other, site] = [await startServer(() => "reached"), await serve(() => Buffer.from("page"))];
  onTestFinished(site.close);
  const status = async (path) => (await once(get(site.proxy, { path }), "response"))[0].resume().statusCode;
  expect([await status(site.addressOf("any")), await status(`${other.url}/models`)]).toEqual([200, 404]);
});

test("a page that hangs is a crash, and the next page works", async () => {
  const stage = await stageWith('<button onclick="for (;;);">hang</button>', 8000);
  const hung = await stage.open("miniwob/own/0");
  await hung.view();
  await expect(hung.act(click({ id: 1 }))).rejects.toThrow(Crash);
  await hung.close();
  expect(await (await stage.open("miniwob/click-test/0")).view()).toContain("button");
});

test.each([
  ["page", (pid) => proc(pid, "cmdline").includes("--type=renderer")],
  ["browser", () => true],
])("a %s that dies costs one abandoned attempt", async (_, chosen) => {
  const dying = (body, call, child) => {
    if (call === 1) for (const pid of descendants(child.pid).filter(chosen)) process.kill(pid, "SIGKILL");
    return call === 1 ? { calls: [{ name: "wait", args: {} }] } : surfer(body);
  };
  const { out, child } = await start(dying, "--arm", "chisel");
  expect(await child).toMatchObject({ exitCode: 0 });
  const count = (type) => ledgerOf(out).filter((event) => event.type === type).length;
  expect(count("start") - count("end")).toBe(1);
});

test("no browser outlives an hmm that is killed", async () => {
  let browser = [];
  const killing = (_, __, child) => {
    browser = descendants(child.pid);
    child.kill("SIGKILL");
    return "too late";
  };
  await (await start(killing)).child;
  expect(browser.length).toBeGreaterThan(1);
  await vi.waitFor(() => expect(browser.filter(isAlive)).toEqual([]), { timeout: 20_000, interval: 200 });
});

test("a run passes the audit, stores each screenshot once, and says what the actor saw", async () => {
  const { dir, out, child, server } = await start(surfer);
  expect(await child).toMatchObject({ exitCode: 0 });
  expect(ledgerOf(out).filter(({ type }) => type === "certificate").length).toBeGreaterThan(0);
  expect(await hmm(dir, ["verify", out])).toMatchObject({ exitCode: 0 });
  expect((await hmm(dir, ["aggregate", out])).stdout).toContain("screenshot");

  const imagesIn = (text) => text.match(/data:image[^"]+/g) ?? [];
  const stored = readdirSync(join(out, "transcripts")).flatMap((file) =>
    imagesIn(readFileSync(join(out, "transcripts", file), "utf8")),
  );
  expect(stored).toEqual([...new Set(stored)]);
  expect(stored).toEqual(expect.arrayContaining(imagesIn(JSON.stringify(server.requests))));

  const other = await start(surfer, "--observe", "text", "--arm", "chisel");
  await other.child;
  const mixed = await hmm(dir, ["compare", `${out}:chisel`, other.out]);
  expect([mixed.exitCode, mixed.stderr]).toEqual([2, expect.stringContaining("--observe screenshot")]);

  const image = readdirSync(join(out, "transcripts")).find((file) =>
    readFileSync(join(out, "transcripts", file), "utf8").includes("data:image"),
  );
  writeFileSync(join(out, "transcripts", image), "{}");
  expect(await hmm(dir, ["verify", out])).toMatchObject({ exitCode: 1 });
});

test("an actor without vision, and a missing browser, each get the fix", async () => {
  const dir = scratch();
  const blind = await hmm(dir, ["run", "--bench", "miniwob", "--actor", "smol"]);
  expect([blind.exitCode, blind.stderr]).toEqual([2, expect.stringContaining("--observe text")]);
  const args = ["run", "--bench", "miniwob", "--base-url", (await startServer(surfer)).url];
  expect((await hmm(dir, args, { PATH: dir })).stderr).toContain("apt-get install chromium");
  writeFileSync(join(dir, "run.yaml"), "browser: ./none");
  expect((await hmm(dir, [...args, "--config", "run.yaml"])).stderr).toContain('"browser" names ./none');
});
