import { expect, test } from "vitest";
import { loadArm } from "../../src/arms/load.js";
import { versionOf } from "../../src/improve/edit.js";
import { rsi } from "../../src/improve/strategies/rsi.js";

test("no candidate is spent on cutting an example that a grammar replaces", async () => {
  const incumbent = versionOf((await loadArm("chisel")).record.settings);
  const examplesCut = async (underGrammar) => {
    const situation = { prompts: "prompts.text", underGrammar };
    const edits = await rsi.propose({ incumbent, situation, cases: [], earlier: [], ask: async () => "ABSTAIN" });
    return edits.flatMap(({ set }) => Object.keys(set)).filter((key) => key.endsWith(".example"));
  };
  expect(await examplesCut(false)).toContain("prompts.text.first.example");
  expect(await examplesCut(true)).toEqual(["prompts.text.next.example"]);
});
