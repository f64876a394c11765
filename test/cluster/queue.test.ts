import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { coder } from "../support/coder.js";
import { startServer } from "../support/server.js";
import { expectVerified, holding, settledPart, setUpQueue, until } from "./support.js";

const ONE = ["--concurrency", "1"];
const keys = (rig) => rig.redis.ask((client) => client.keys("*"));

test("with three workers, one killed mid-episode, the results are a local run's and its calls are in the books", async () => {
  const rig = await setUpQueue({ tasks: 6, lease: 4 });
  const gate = holding((body) => body.messages.at(-1).role === "tool");
  const doomed = await startServer(gate.script);
  const victim = rig.worker(["--base-url", doomed.url, ...ONE]);
  // What a run that was killed long ago has left.
  await rig.redis.ask((client) => client.multi().zadd("hmm:runs", 1, "old").set("hmm:old:holds", "[]").exec());
  const run = rig.coordinate();
  await gate.arrived;
  const others = [rig.worker(), rig.worker()];
  await Promise.all(others.map((worker) => worker.says(/Serving/)));
  victim.kill("SIGKILL");
  expect(await run).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("chisel against native") });

  expect(rig.events("end")).toHaveLength(18);
  expect(rig.events("call")).toHaveLength(rig.server.books.calls + doomed.books.calls);
  const arms = Object.values(rig.aggregate().arms);
  const sum = (count) => arms.reduce((total, arm) => total + count(arm), 0);
  expect(sum((arm) => arm.unknown_requests)).toBe(1);
  expect(sum((arm) => arm.abandoned.physical_provider_attempts)).toBeGreaterThanOrEqual(2);
  const served = [rig.server, doomed].reduce((total, { books }) => total + books.input + books.output, 0);
  expect(sum((arm) => arm.totals.total_tokens + arm.abandoned.total_tokens)).toBe(served);
  await expectVerified(rig);
  await until(() => keys(rig)).toEqual([]);

  await rig.run("local");
  expect(settledPart(rig.aggregate())).toEqual(settledPart(rig.aggregate("local")));
});

test("a stalled worker that comes back has its usage recorded, but neither calls nor settles", async () => {
  const rig = await setUpQueue({ tasks: 1, lease: 3 });
  const [first, second] = [holding(), holding()];
  const slow = await startServer(first.script);
  const stalled = rig.worker(["--base-url", slow.url]);
  const run = rig.coordinate("--arm", "native");
  await first.arrived;
  stalled.kill("SIGSTOP");
  rig.script = second.script;
  rig.worker();
  await second.arrived;
  stalled.kill("SIGCONT");
  first.release();
  await until(() => rig.events("reply")).toMatchObject([{ attempt: 1 }]);
  second.release();
  expect((await run).exitCode).toBe(0);
  expect(rig.events("end")).toMatchObject([{ attempt: 2 }]);
  expect(slow.books.calls).toBe(1);
  expect(rig.aggregate().arms.native.abandoned).toMatchObject({
    input_tokens: slow.books.input,
    physical_provider_attempts: 1,
  });
  await expectVerified(rig);
});

test("a killed coordinator resumes the episodes under way, and nothing is spent without it or paid twice", async () => {
  const rig = await setUpQueue();
  const gate = holding((_, call) => call > 9);
  rig.script = gate.script;
  rig.worker();
  const killed = rig.coordinate();
  await gate.arrived;
  killed.kill("SIGKILL");
  await killed;
  gate.release();
  await until(() =>
    rig.redis.ask(async (client) => JSON.stringify(await client.xrange((await client.keys("*inbox"))[0], "-", "+"))),
  ).toMatch(/reply/);
  expect(rig.server.books.calls).toBeLessThanOrEqual(rig.events("call").length);
  expect((await rig.coordinate()).exitCode).toBe(0);
  expect([rig.events("call").length, rig.events("reply").length]).toEqual(Array(2).fill(rig.server.books.calls));
  expect(Object.values(rig.aggregate().arms).map((arm) => arm.abandoned.total_tokens)).toEqual([0, 0, 0]);
  await expectVerified(rig);
});

test("a Redis that restarts empty loses no call and no episode", async () => {
  const rig = await setUpQueue({ lease: 6 });
  const gate = holding((_, call) => call > 9);
  rig.script = gate.script;
  rig.worker();
  const run = rig.coordinate();
  await gate.arrived;
  await rig.redis.stop();
  gate.release();
  await run.says(/Waiting up to 24 s, since the queue at .* fails/);
  await rig.redis.start();
  expect((await run).exitCode).toBe(0);
  expect(rig.events("end")).toHaveLength(12);
  expect([rig.events("call").length, rig.events("reply").length]).toEqual(Array(2).fill(rig.server.books.calls));
  await expectVerified(rig);
});

test("a Redis that stays away stops the run, which can be finished without it", async () => {
  const rig = await setUpQueue({ lease: 1 });
  const gate = holding((_, call) => call > 5);
  rig.script = gate.script;
  const worker = rig.worker();
  const run = rig.coordinate();
  await gate.arrived;
  await rig.redis.stop();
  expect(await run).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/Stopped at .*the queue at .* fails/) });
  await worker.says(/Left run/);
  worker.kill("SIGINT");
  expect((await worker).exitCode).toBe(0);
  gate.release();
  expect((await rig.run("out")).exitCode).toBe(0);
  expect(rig.events("call").length).toBeGreaterThanOrEqual(rig.server.books.calls);
  await expectVerified(rig);
});

test("SIGTERM ends a worker whose Redis has stopped answering", async () => {
  const rig = await setUpQueue({ tasks: 1 });
  const gate = holding();
  rig.script = gate.script;
  const worker = rig.worker();
  rig.coordinate();
  await gate.arrived;
  rig.redis.freeze();
  worker.signal("SIGTERM");
  expect((await worker).exitCode).toBe(0);
});

test("an episode that ran out of time while it waited for the coordinator is run again, not scored", async () => {
  const rig = await setUpQueue({ tasks: 1 });
  writeFileSync(join(rig.dir, "lease.yaml"), "lease: 30\nlimits: {seconds: 4}\n");
  const gate = holding();
  rig.script = gate.script;
  rig.worker();
  const run = rig.coordinate("--arm", "native");
  await gate.arrived;
  run.kill("SIGSTOP");
  gate.release();
  await new Promise((resolve) => setTimeout(resolve, 5000));
  run.kill("SIGCONT");
  expect((await run).exitCode).toBe(0);
  expect(rig.events("end")).toMatchObject([{ attempt: 2 }]);
});

test("a budget and the first Ctrl-C abandon nothing, on either side; SIGTERM cuts the calls under way", async () => {
  const rig = await setUpQueue({ tasks: 6 });
  const whole = () => expect(rig.events("end").length).toBe(rig.events("start").length);
  const worker = rig.worker(ONE);
  expect(await rig.coordinate("--budget", "2000")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/budget of 2000/),
  });
  expect(rig.events("end").length).toBeLessThan(6);
  whole();

  const interrupt = async (side, signal) => {
    const gate = holding();
    rig.script = gate.script;
    const run = rig.coordinate();
    await gate.arrived;
    const child = side ?? run;
    child.signal(signal);
    if (signal === "SIGINT") await child.says(/Finishing/).then(gate.release);
    const { exitCode } = await child;
    return { run, exitCode };
  };
  expect((await interrupt(null, "SIGINT")).exitCode).toBe(1);
  whole();
  expect((await interrupt(null, "SIGTERM")).exitCode).toBe(1);
  expect(rig.events("reply").filter(({ fault }) => fault === "interrupted")).toHaveLength(1);
  await until(() => keys(rig)).toEqual([]);

  const settled = rig.events("end").length;
  const { run, exitCode } = await interrupt(worker, "SIGINT");
  expect([exitCode, rig.events("end").length]).toEqual([0, settled + 1]);
  await run.says(/has joined.*Waiting for workers/s);
  rig.worker();
  expect((await run).exitCode).toBe(0);
  expect(rig.events("start").length - rig.events("end").length).toBe(1);
  await expectVerified(rig);
});

test("two runs of one experiment share a Redis and a worker, and no key or password goes astray", async () => {
  const [password, key] = ["p@ss/w0rd#1", "sk-worker-secret"];
  const rig = await setUpQueue({ tasks: 2, password });
  const own = await startServer(coder, { key });
  const traffic = [];
  const watching = await rig.redis.ask((client) => client.monitor());
  watching.on("monitor", (_, words) => /^(auth|hello)$/i.test(words[0]) || traffic.push(words.join(" ")));
  const env = { OPENAI_API_KEY: "sk-coordinator-secret" };
  const runs = ["a", "b"].map((out) =>
    rig.start([...rig.args, "--queue", rig.redis.url, "--base-url", rig.server.url, "--out", out], env),
  );
  await Promise.all(
    runs.map((run) => run.says(/Waiting for workers\. Start one with: hmm worker --queue redis:\/\/127/)),
  );
  const bare = rig.redis.url.replace(/\/\/.*@/, "//");
  const worker = rig.worker(["--queue", bare, "--base-url", own.url, "--idle", "2"], {
    OPENAI_API_KEY: key,
    REDISCLI_AUTH: password,
  });
  const results = await Promise.all([...runs, worker]);
  watching.disconnect();
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  expect(settledPart(rig.aggregate("a"))).toEqual(settledPart(rig.aggregate("b")));
  expect([rig.server.books.calls, own.books.calls]).toEqual([0, 2 * rig.events("call", "a").length]);
  const files = readdirSync(rig.dir, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  const written = files.map((file) => readFileSync(join(file.parentPath, file.name), "utf8"));
  expect(traffic.join()).toContain('"type":"call"');
  expect([...traffic, ...written, ...results.flatMap(({ stdout, stderr }) => [stdout, stderr])].join()).not.toMatch(
    /w0rd|-secret/,
  );
  expect(traffic.join()).not.toContain(new URL(rig.server.url).host);
});
