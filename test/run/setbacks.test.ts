import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { setUp } from "../cluster/support.js";
import { coder } from "../support/coder.js";

/** A run, one episode at a time, whose server gives `fault` to each request that `failing` matches. */
async function faulty(tasks, failing, fault) {
  const rig = await setUp(tasks);
  writeFileSync(join(rig.dir, "impatient.yaml"), "retries: 0\n");
  rig.script = (body) => (failing(/This is task (\d+)/.exec(JSON.stringify(body))?.[1]) ? fault : coder(body));
  return { ...rig, again: () => rig.run("out", "--actor", "impatient.yaml", "--concurrency", "1"), rig };
}

test.each([400, 500])("a task that always gets a %i is left unsettled, and the others run", async (status) => {
  const { again, events, rig } = await faulty(3, (task) => task === "1", { status, error: "filtered" });
  for (const _ of ["first", "resumed"]) {
    expect(await again()).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/6 of 9 .*only \S*add-1 could not .*filtered/),
    });
  }
  expect(events("end").filter(({ task }) => task.endsWith("add-1"))).toEqual([]);
  rig.script = coder;
  expect((await again()).exitCode).toBe(0);
});

test("several such tasks at the front stop one command, but not the next", async () => {
  const front = new Set();
  const { again, events } = await faulty(4, (task) => task && (front.size < 2 ? front.add(task) : front.has(task)), {
    status: 400,
  });
  await again();
  expect(events("end")).toEqual([]);
  await again();
  expect(events("end")).toHaveLength(6);
});

test.each([
  [{ status: 500 }, 1, 4],
  [{ status: 401 }, 2, 4],
  [{ status: 429, headers: { "retry-after": "10800" } }, 1, 1],
])("a server that answers %j to everything stops the run early", async (fault, exitCode, calls) => {
  const { again, events, server } = await faulty(6, () => true, fault);
  expect((await again()).exitCode).toBe(exitCode);
  expect([server.books.calls, events("end")]).toEqual([calls, []]);
});
