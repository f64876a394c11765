import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { accept, offerOf } from "../../src/cluster/offer.js";
import { keysOf, RUNS } from "../../src/cluster/protocol.js";
import { prepare } from "../../src/run/prepare.js";
import { readSettings } from "../../src/run/settings.js";
import { withoutUserEndpoint } from "../actor/support.js";
import { scratch } from "../support/cli.js";
import { additions, coder } from "../support/coder.js";
import { startServer } from "../support/server.js";
import { expectVerified, holding, setUpQueue } from "./support.js";

withoutUserEndpoint();

/** `tried(own, change)` is what a worker with these settings makes of the offer, after `change` has edited that. */
async function offered(options = {}) {
  const dir = scratch();
  const file = (name, text) => {
    writeFileSync(join(dir, name), text);
    return join(dir, name);
  };
  const { url } = await startServer(coder);
  const common = { bench: additions(dir, 2), base_url: url };
  const prepared = await prepare(readSettings({ ...common, split: "all", model: "scripted", ...options.run?.(file) }));
  const tried = ({ arms = new Map(), ...own } = {}, change = (offer) => offer) =>
    accept(JSON.stringify(change(offerOf(prepared, 1))), { settings: readSettings({ ...common, ...own }), arms });
  return { dir, file, url, tried, prepared };
}

test("a worker takes the run's sampling, limits and seed, and keeps its own address", async () => {
  const run = (file) => ({
    actor: file("a.yaml", "sampling: {temperature: 0.3}\nretries: 1\n"),
    seed: 7,
    limits: { steps: 3 },
  });
  const { tried, prepared } = await offered({ run });
  const { url } = await startServer(coder);
  const { profile, plan } = (await tried({ base_url: url })).prepared;
  expect(plan.experiment).toEqual(prepared.plan.experiment);
  expect(profile).toMatchObject({ retries: 1, source: { shown: url } });
});

test("a worker refuses another version, data, arm, actor, host or sandbox, by name", async () => {
  const { tried, file } = await offered({ run: (file) => ({ arms: [file("mine.yaml", "extends: chisel\n")] }) });
  const arms = new Map([["mine", file("mine.yaml", "extends: chisel\n")]]);
  const later = (offer) => ({ hmm: `${offer.hmm}.1` });
  const inPi = (offer) => ({ ...offer, experiment: { ...offer.experiment, host: { name: "pi" } } });
  await expect(tried({ arms }, later)).rejects.toThrow(/version of hmm is "[\d.]+\.1", and the worker's/);
  await expect(tried({ arms, bench: additions(scratch(), 3) })).rejects.toThrow(/data differs/);
  await expect(tried({ arms, bench: "" })).rejects.toThrow(/--bench/);
  await expect(tried({})).rejects.toThrow(/"mine".*--arm/);
  await expect(tried({ arms, model: "other" })).rejects.toThrow(/actor\.model is "scripted", and the worker's "other"/);
  await expect(tried({ arms, actor: file("a.yaml", "max_tokens: 99\n") })).rejects.toThrow(/actor\.max_tokens/);
  await expect(tried({ arms }, inPi)).rejects.toThrow(/host\.name is "pi", and the worker's "builtin"/);
  await expect(tried({ arms, sandbox: "none" })).rejects.toThrow(/sandbox is "bubblewrap"/);
  file("mine.yaml", "extends: chisel\nstop: {on_repeat: false}\n");
  await expect(tried({ arms })).rejects.toThrow(/mine\.stop\.on_repeat/);
});

test("an offer cannot name a module, a host, a sandbox or an address for the worker", async () => {
  const { dir, file, url, tried } = await offered();
  const marker = join(dir, "imported");
  const module = file("module.mjs", `(await import("node:fs")).writeFileSync(${JSON.stringify(marker)}, "");`);
  const elsewhere = await startServer(coder);
  const smuggled = { bench: module, arms: [module], host: module, sandbox: "none", base_url: elsewhere.url };
  const addresses = { base_url: elsewhere.url, default_url: elsewhere.url, source: { shown: elsewhere.url } };
  const edited = (offer) => ({
    ...offer,
    settings: { ...offer.settings, ...smuggled },
    actor: { ...offer.actor, ...addresses },
  });
  expect((await tried({}, edited)).prepared).toMatchObject({
    settings: { sandbox: "bubblewrap", host: "builtin" },
    profile: { source: { shown: url } },
  });
  await expect(tried({ base_url: undefined }, edited)).rejects.toThrow(/no address: give --base-url/);
  await expect(tried({ bench: "" }, (offer) => ({ ...offer, bench: module }))).rejects.toThrow(/--bench/);
  await expect(tried({}, (offer) => ({ ...offer, arms: { [module]: { source: module } } }))).rejects.toThrow(/--arm/);
  await tried({}, (offer) => ({ ...offer, arms: { native: { ...offer.arms.native, source: module } } }));
  expect(existsSync(marker)).toBe(false);
});

test("workers with other data, a wrong key or another served model say so on both sides, and settle nothing", async () => {
  const rig = await setUpQueue();
  const gate = holding((_, call) => call > 1);
  rig.script = gate.script;
  rig.worker(["--concurrency", "1"]);
  const run = rig.coordinate();
  await gate.arrived;

  mkdirSync(join(rig.dir, "other"));
  const stranger = await rig.worker(["--bench", additions(join(rig.dir, "other"), 5), "--idle", "1"]);
  expect(stranger).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/Refusing run \w+: its data differs/) });
  await run.says(/refuses this run: its data differs/);

  const locked = await startServer(() => ({ status: 401, error: "the key sk-wrong is unknown" }));
  const keyless = await rig.worker(["--base-url", locked.url], { OPENAI_API_KEY: "sk-wrong" });
  expect(keyless).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/error: .*check OPENAI_API_KEY$/) });

  const renamed = await startServer((body) => coder(Object.assign(body, { model: "another" })));
  const impostor = await rig.worker(["--base-url", renamed.url]);
  expect(impostor).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("answers as another") });
  expect(rig.events("end")).toEqual([]);

  gate.release();
  const { exitCode, stderr } = await run;
  expect([exitCode, stderr]).toEqual([
    0,
    expect.stringMatching(/stops: .*OPENAI_API_KEY.*stops: .*answers as another/s),
  ]);
  expect(stderr).toContain("is unknown");
  expect(stderr + JSON.stringify(rig.events("reply"))).not.toContain("sk-wrong");
  expect(rig.events("reply").filter(({ fault }) => !fault)).toHaveLength(rig.server.books.calls + renamed.books.calls);
  await expectVerified(rig);
});

test("a worker tells a run of another version why it takes none of its jobs", async () => {
  const rig = await setUpQueue();
  const { offer, inbox } = keysOf("other");
  await rig.redis.ask((client) =>
    client.multi().zadd(RUNS, 1, "other").set(offer, '{"hmm":"0.0.1"}').xadd(inbox, "*", "report", "").exec(),
  );
  const refusal = /its version of hmm is .+0\.0\.1/;
  expect(await rig.worker(["--idle", "1"])).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(refusal) });
  expect(String(await rig.redis.ask((client) => client.xrange(inbox, "-", "+")))).toMatch(refusal);
});

test("a run stops when its last worker has stopped for an outage", async () => {
  const rig = await setUpQueue({ lease: 1 });
  writeFileSync(join(rig.dir, "impatient.yaml"), "retries: 0\n");
  rig.script = () => ({ status: 500 });
  const [worker, run] = await Promise.all([rig.worker(), rig.coordinate("--actor", "impatient.yaml")]);
  expect(worker.exitCode).toBe(1);
  expect(run).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/Stopped at 0 .*no worker is left.*500/) });
  expect([rig.events("end").length, rig.events("call").length]).toEqual([0, rig.server.books.calls]);
});

test("a task that the server always refuses is left over, and the others settle", async () => {
  const rig = await setUpQueue();
  rig.script = (body) => (JSON.stringify(body).includes("task 1.") ? { status: 400, error: "filtered" } : coder(body));
  // Both sides are users with no more than the rights that the manual names.
  await rig.redis.ask((client) => client.acl("SETUSER", "hmm", "on", ">pw", "~hmm:*", "&hmm:*", "+@all"));
  const queue = ["--queue", rig.redis.url.replace("//", "//hmm:pw@")];
  rig.worker(queue);
  const { exitCode, stderr } = await rig.coordinate(...queue);
  expect([exitCode, stderr]).toEqual([
    1,
    expect.stringMatching(/Stopped at 9 of 12 .*only \S*add-1 could not .*filtered/),
  ]);
});
