import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseQueue } from "../../src/cluster/address.js";
import { connect } from "../../src/cluster/redis.js";
import { hmm, scratch } from "../support/cli.js";
import { setUpQueue } from "./support.js";

test("any password that is percent-encoded arrives whole, and is not shown", () => {
  const property = fc.property(fc.string({ unit: "grapheme", minLength: 1 }), (password) => {
    expect(parseQueue(`rediss://me:${encodeURIComponent(password)}@[::1]/2`)).toEqual({
      shown: "rediss://[::1]/2",
      options: { host: "::1", port: 6379, db: 2, username: "me", password, tls: {} },
    });
  });
  fc.assert(property, { seed: 1 });
});

test.each(["", "host:6379", "http://:hunter2@host", "redis://:hunter/2@host", "redis://host?password=hunter2"])(
  "the address %j is refused, and not shown",
  (text) => {
    expect(() => parseQueue(text)).toThrow(
      /^the queue's address is not of the form \S+ with the password percent-encoded$/,
    );
  },
);

test("an error that quotes a mistyped flag or setting hides the password", async () => {
  const dir = scratch();
  const url = `redis://:${"hunter2".repeat(10)}@host`;
  writeFileSync(join(dir, "list.yaml"), `queue: ["${url}"]\n`);
  for (const flag of [`--queu=${url}`, "--config=list.yaml"]) {
    const { stderr } = await hmm(dir, ["worker", flag]);
    expect(stderr).toContain("redis://***");
    expect(stderr).not.toContain("hunter");
  }
});

test("a queue that cannot be used gets one line and exit 2, without the password", async () => {
  const rig = await setUpQueue({ password: "right" });
  const { host } = new URL(rig.redis.url);
  const wrong = `redis://:hunter2@${host}`;
  for (const { exitCode, stderr } of [await rig.coordinate("--queue", wrong), await rig.worker(["--queue", wrong])]) {
    expect([exitCode, stderr.split("\n")]).toEqual([2, [expect.stringMatching(/WRONGPASS.*give the right password/)]]);
    expect(stderr).not.toContain("hunter");
  }
  expect(readdirSync(rig.dir)).not.toContain("out");

  const refused = (url) => expect(connect(parseQueue(url))).rejects;
  await refused(`redis://${host}`).toThrow(/NOAUTH.*give the right password/);
  await refused(`redis://:right@${host}/99`).toThrow(/out of range/);
  await rig.redis.ask((client) => client.acl("SETUSER", "mute", "on", ">pw", "~*", "resetchannels", "+@all"));
  await refused(`redis://mute:pw@${host}`).toThrow(/NOPERM.*keys and channels under hmm:/);
  await rig.redis.stop();
  await refused(wrong).toThrow(/ECONNREFUSED.*start Redis/);
});

test("only a run through a queue loads the Redis client", async () => {
  const rig = await setUpQueue({ tasks: 1 });
  const spy = `import { createRequire } from "node:module";
    process.on("exit", () => console.error(Object.keys(createRequire("/").cache).join()));`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(spy)}` };
  const loads = async (...args) => {
    const { exitCode, stderr } = await rig.start(args, env);
    expect(exitCode, stderr).toBe(0);
    return /node_modules\/(ioredis|bullmq)\//.test(stderr);
  };
  const run = [...rig.args, "--arm", "native", "--base-url", rig.server.url, "--out"];
  expect(await loads(...run, "part", "--shard", "1/2")).toBe(false);
  expect(await loads("aggregate", "part", "--out", "merged")).toBe(false);
  expect(await loads(...run, "merged")).toBe(false);
  expect(await loads(...run, "merged", "--queue", rig.redis.url)).toBe(true);
});
