import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { BIN, hmm, scratch } from "../support/cli.js";
import { additions, coder, ledgerOf } from "../support/coder.js";
import { startServer } from "../support/server.js";

/** `script` may be swapped between commands. */
async function setUp(tasks = 6) {
  const dir = scratch();
  const rig = { dir, out: join(dir, "out"), script: coder };
  rig.server = await startServer((body, call) => rig.script(body, call));
  rig.args = ["run", "--bench", additions(dir, tasks), "--split", "all", "--out", "out", "--model", "scripted"];
  rig.start = (...more) => hmm(dir, [...rig.args, "--base-url", rig.server.url, ...more]);
  rig.count = (type) => ledgerOf(rig.out).filter((event) => event.type === type).length;
  return rig;
}

/** Each settled episode with its outcome, score and the usage of its calls. */
function settled(out) {
  const events = ledgerOf(out);
  const key = ({ arm, task, repeat, attempt }) => [arm, task, repeat, attempt].join();
  const usage = (end) =>
    events.filter((event) => event.type === "reply" && key(event) === key(end)).map((reply) => reply.usage);
  const ends = events.filter(({ type }) => type === "end");
  return ends.map((end) => JSON.stringify([end.arm, end.task, end.outcome, end.score, usage(end)])).sort();
}

/** Makes the server hold its replies, and resolves with a function that lets them go once a call has arrived. */
function hold(rig) {
  return new Promise((arrived) => {
    const released = new Promise((release) => {
      rig.script = async (body) => {
        arrived(release);
        await released;
        return coder(body);
      };
    });
  });
}

test("killed at 50 random moments, a run settles as an undisturbed one does and forgets no call", async () => {
  const calm = await setUp();
  await calm.start();
  const random = seedrandom("kills");
  let abandoned = 0;
  for (let kills = 0; kills < 50; ) {
    const rig = await setUp();
    for (let finished = false; !finished; ) {
      const signal = random() < 0.6 ? "SIGKILL" : "SIGINT";
      // Counted from a call, not from the start, so that a slow machine is not only ever killed while it starts up.
      const [fatal, delay] = [rig.server.books.calls + 1 + Math.floor(random() * 16), random() * 20];
      const child = rig.start();
      rig.script = (body, call) => {
        if (call === fatal) sleep(delay).then(() => child.kill(signal));
        return coder(body);
      };
      finished = (await child).exitCode === 0;
      if (!finished) kills++;
    }
    expect(settled(rig.out)).toEqual(settled(calm.out));
    // A call is recorded before it is sent, so the books may hold one that never left, but none the other way round.
    expect(rig.count("call")).toBeGreaterThanOrEqual(rig.server.books.calls);
    expect(rig.count("reply")).toBeLessThanOrEqual(rig.server.books.calls);
    const { arms } = JSON.parse(readFileSync(join(rig.out, "aggregate.json"), "utf8"));
    const attempts = Object.values(arms).map(
      (arm) => arm.totals.physical_provider_attempts + arm.abandoned.physical_provider_attempts,
    );
    expect(attempts.reduce((a, b) => a + b)).toBe(rig.count("call"));
    expect((await hmm(rig.dir, ["verify"])).exitCode).toBe(0);
    abandoned += rig.count("start") - rig.count("end");
  }
  expect(abandoned).toBeGreaterThan(10);
}, 600_000);

test("the first Ctrl-C lets the episodes under way finish", async () => {
  const rig = await setUp();
  const held = hold(rig);
  const child = execa(process.execPath, [BIN, ...rig.args, "--base-url", rig.server.url], {
    cwd: rig.dir,
    env: { XDG_STATE_HOME: rig.dir },
    detached: true,
    reject: false,
  });
  const release = await held;
  // A terminal signals the whole process group.
  process.kill(-child.pid, "SIGINT");
  for await (const line of child.iterable({ from: "stderr" })) if (line.startsWith("Finishing")) release();
  expect((await child).exitCode).toBe(1);
  const ends = ledgerOf(rig.out).filter(({ type }) => type === "end");
  expect(ends.length).toBe(rig.count("start"));
  expect(ends.length).toBeLessThan(18);
  expect(ends.filter(({ score }) => score.passed < score.total)).toEqual([]);
});

test("a budget stops a run without abandoning anything, and it resumes at another address", async () => {
  const rig = await setUp();
  const stopped = await rig.start("--budget", "2000", "--concurrency", "1");
  expect([stopped.exitCode, stopped.stderr]).toEqual([1, expect.stringContaining("budget of 2000")]);
  expect(rig.server.books.input + rig.server.books.output).toBeGreaterThanOrEqual(2000);
  expect(rig.count("end")).toBe(rig.count("start"));
  const { calls } = rig.server.books;
  await rig.start("--budget", "2000");
  const moved = await startServer(coder);
  expect((await rig.start("--base-url", moved.url)).exitCode).toBe(0);
  expect([rig.server.books.calls, rig.count("start"), rig.count("call")]).toEqual([
    calls,
    18,
    calls + moved.books.calls,
  ]);
});

test("an outage stops the run early, settles nothing wrongly, and is resumed", async () => {
  const rig = await setUp();
  writeFileSync(join(rig.dir, "impatient.yaml"), "retries: 1\n");
  rig.script = (body, call) => (call > 10 ? { status: 500 } : coder(body));
  expect((await rig.start("--actor", "impatient.yaml")).exitCode).toBe(1);
  expect(rig.count("start")).toBeLessThan(18);
  rig.script = coder;
  expect((await rig.start("--actor", "impatient.yaml")).stdout).toContain("chisel");
  expect(rig.count("call")).toBe(rig.server.books.calls);
  expect(ledgerOf(rig.out).filter(({ score }) => score && score.passed === score.total)).toHaveLength(18);
});

test("a full disk stops the run, and resuming pays for no settled episode twice", async () => {
  const rig = await setUp();
  // A small file system that only this command sees; what it holds is copied out afterwards.
  const script = 'mount -t tmpfs -o size=400k none small && "$@"; code=$?; cp -r small/out out; exit $code';
  const command = [
    process.execPath,
    BIN,
    ...rig.args,
    "--base-url",
    rig.server.url,
    "--out",
    "small/out",
    "--sandbox",
    "none",
  ];
  const asUser = process.getuid() === 0 ? [] : ["--map-current-user", "--keep-caps"];
  const full = await execa(
    "unshare",
    [...asUser, "--mount", "sh", "-c", `mkdir small && ${script}`, "sh", ...command],
    {
      cwd: rig.dir,
      env: { XDG_STATE_HOME: rig.dir },
      reject: false,
    },
  );
  expect([full.exitCode, full.stderr]).toEqual([1, expect.stringMatching(/^Stopped at .*no space left/m)]);
  const before = settled(rig.out);
  expect(before.length).toBeGreaterThan(0);
  expect((await rig.start("--sandbox", "none")).exitCode).toBe(0);
  expect(settled(rig.out)).toEqual(expect.arrayContaining(before));
  expect([rig.count("end"), rig.count("call") >= rig.server.books.calls]).toEqual([18, true]);
});

test("changed settings are refused by name", async () => {
  const rig = await setUp(1);
  writeFileSync(join(rig.dir, "mine.yaml"), "extends: chisel\n");
  await rig.start("--arm", "mine.yaml");
  const { calls } = rig.server.books;
  writeFileSync(join(rig.dir, "mine.yaml"), "extends: chisel\nstop: {on_repeat: false}\n");
  for (const [flags, named] of [
    [["--arm", "mine.yaml"], "mine.stop.on_repeat = true"],
    [["--model", "other"], 'actor.model = "scripted"'],
    [["--repeats", "2"], "repeats = 1"],
  ]) {
    expect(await rig.start(...flags)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(named) });
  }
  expect(rig.server.books.calls).toBe(calls);
});

test("a server that has begun to answer as another model settles nothing", async () => {
  const rig = await setUp(1);
  await rig.start("--arm", "native");
  rig.script = (body) => {
    body.model = "another";
    return coder(body);
  };
  expect(await rig.start()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("answers as another") });
  expect(rig.count("end")).toBe(1);
});

test("a second command on the same arm is refused, while one on another arm goes ahead", async () => {
  const rig = await setUp(1);
  const held = hold(rig);
  const first = rig.start("--arm", "native");
  const release = await held;
  rig.script = coder;
  expect(await rig.start("--arm", "native")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("another hmm"),
  });
  expect((await rig.start("--arm", "chisel")).exitCode).toBe(0);
  release();
  expect((await first).exitCode).toBe(0);
  expect((await hmm(rig.dir, ["verify"])).exitCode).toBe(0);
  expect(rig.count("end")).toBe(2);
});

test("damage above the last line is reported with its line, and left as it is", async () => {
  const rig = await setUp(1);
  await rig.start();
  const file = join(rig.out, "ledger", "native.jsonl");
  const damaged = readFileSync(file, "utf8").replace('"cut_off":false', '"cut_off":true');
  writeFileSync(file, damaged);
  expect(await rig.start()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("native.jsonl:3 is damaged"),
  });
  expect(readFileSync(file, "utf8")).toBe(damaged);
});
