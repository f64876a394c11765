import { readFileSync, writeFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { hmm, scratch } from "../support/cli.js";
import { additions, coder } from "../support/coder.js";
import { startServer } from "../support/server.js";

test("the rows add up to the server's books, and an id that looks like a formula stays text", async () => {
  const dir = scratch();
  const server = await startServer(coder);
  const bench = additions(dir, 2);
  writeFileSync(bench, readFileSync(bench, "utf8").replace("add-0", "=cmd(1,2)"));
  await hmm(dir, ["run", "--bench", bench, "--split", "all", "--base-url", server.url]);
  const rows = parse((await hmm(dir, ["report", "--format", "csv"])).stdout, { columns: true });
  expect(rows).toHaveLength(6);
  expect(rows[0]).toMatchObject({ arm: "native", task: "'=cmd(1,2)", success: "true", outcome: "done" });
  expect(rows.reduce((sum, row) => sum + Number(row.total_tokens), 0)).toBe(server.books.input + server.books.output);
});
