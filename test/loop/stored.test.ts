import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packaged } from "../../src/config/paths.js";
import { renderLoop } from "../../src/loop/render.js";
import { hmm, scratch } from "../support/cli.js";

test("the stored comparison passes the audit, and its ledger gives the stored and the documented figures", async () => {
  const dir = scratch();
  cpSync(packaged("reproduction", "loop"), dir, { recursive: true });
  const stored = JSON.parse(readFileSync(join(dir, "aggregate.json"), "utf8"));
  expect((await hmm(dir, ["verify", "."])).exitCode).toBe(0);
  const derived = JSON.parse((await hmm(dir, ["aggregate", ".", "--json"])).stdout);
  expect(derived).toMatchObject(stored);
  expect(readFileSync(packaged("docs", "loop.md"), "utf8")).toContain(`\`\`\`text\n${renderLoop(derived)}\n\`\`\``);
  expect(stored).toMatchObject({ benchmark: "classeval", scripted: false, complete: true, settled: 10 });
});
