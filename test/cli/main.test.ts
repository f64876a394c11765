import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hmm, scratch } from "../support/cli.js";

test("a path that the system refuses is unreadable input, not a refused claim or a stack trace", async () => {
  const dir = scratch();
  writeFileSync(join(dir, "file"), "");
  expect(await hmm(dir, ["aggregate", "file/run"])).toMatchObject({
    exitCode: 2,
    stderr: "error: ENOTDIR: not a directory, stat 'file/run'",
  });
});
