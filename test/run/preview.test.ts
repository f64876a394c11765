import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { setUp } from "../cluster/support.js";

test("a dry run shows the plan, says when the tasks are too few, and calls and writes nothing", async () => {
  const rig = await setUp(60);
  const enough = await rig.run("out", "--dry-run", "--repeats", "2");
  expect(enough).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^episodes +360 to run$/m) });
  expect(enough.stdout).not.toContain("cannot pass");
  const few = await rig.run("out", "--dry-run", "--limit", "51", "--repeats", "9");
  expect(few.stdout).toMatch(/Too few tasks for a verdict: 51 tasks\..*\n.*all 60 tasks/);
  const shard = await rig.run("out", "--dry-run", "--shard", "2/6", "--queue", "redis://:hunter2@127.0.0.1:1");
  expect(shard.stdout).toMatch(/30 to run\n.*workers of redis:\/\/127\.0\.0\.1:1,/);
  expect(shard.stdout).not.toContain("Too few");
  expect([rig.server.books.calls, ...["out", ".state"].map((name) => existsSync(join(rig.dir, name)))]).toEqual([
    0,
    false,
    false,
  ]);
});

test("a dry run counts what is settled, and refuses changed settings as a run would", async () => {
  const rig = await setUp(2);
  await rig.run("out", "--arm", "native");
  const manifest = () => readFileSync(join(rig.dir, "out", "run.json"), "utf8");
  const before = manifest();
  expect((await rig.run("out", "--dry-run")).stdout).toContain("4 to run, 2 already settled");
  expect(await rig.run("out", "--dry-run", "--repeats", "2")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("repeats = 1"),
  });
  expect(manifest()).toBe(before);
});
