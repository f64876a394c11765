import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packaged } from "../../src/config/paths.js";
import { renderLoop } from "../../src/loop/render.js";
import { armRows } from "../../src/report/comparison.js";
import { hmm, scratch } from "../support/cli.js";

const TEST_RUNS = ["mbpp", "humaneval", "miniwob"];
const stored = (...path) => packaged("reproduction", ...path);
const aggregateOf = (run) => JSON.parse(readFileSync(stored(run, "aggregate.json"), "utf8"));
const answer = async (...args) => JSON.parse((await hmm(scratch(), [...args, "--json"])).stdout);
const [README, REPRODUCE] = ["README.md", "REPRODUCE.md"].map((page) => readFileSync(packaged(page), "utf8"));
const row = (...cells) => `| ${cells.map((cell) => cell.toLocaleString("en-US")).join(" | ")} |`;

// These directories are in format 1, which every later version has to open. Never write them again to pass this.
async function audited(run) {
  const dir = scratch();
  cpSync(stored(run), dir, { recursive: true });
  expect((await hmm(dir, ["verify", "."])).exitCode).toBe(0);
  const derived = await answer("aggregate", dir);
  expect(derived).toMatchObject(aggregateOf(run));
  return derived;
}

test.each([...TEST_RUNS, ...readdirSync(stored("validation")).map((name) => join("validation", name))])(
  "the stored run %s passes the audit, and gives its stored figures",
  async (run) => {
    await audited(run);
    expect(aggregateOf(run)).toMatchObject({ complete: true, scripted: false, mechanism_gate_passed: true });
  },
);

test("the stored loop passes the audit, and its ledger gives the stored and the documented figures", async () => {
  const derived = await audited("loop");
  expect(readFileSync(packaged("docs", "loop.md"), "utf8")).toContain(`\`\`\`text\n${renderLoop(derived)}\n\`\`\``);
  expect(aggregateOf("loop")).toMatchObject({ benchmark: "classeval", scripted: false, complete: true, settled: 10 });
});

test("pages have no check, and so no column for it", () => {
  const lastColumn = (run) => armRows(aggregateOf(run))[0].at(-1);
  expect(["mbpp", "miniwob"].map(lastColumn)).toEqual(["checked", "malformed"]);
});

test("an arm that does not say how often it checked is not shown as never checking", () => {
  const aggregate = aggregateOf("mbpp");
  delete aggregate.arms.native.checked_episodes;
  const native = armRows(aggregate).find(([arm]) => arm === "native");
  expect(native.at(-1)).toBe("-");
});

test("the MBPP run passes every gate, and carries the README's claims", async () => {
  expect((await hmm(scratch(), ["gates", stored("mbpp")])).exitCode).toBe(0);
  const { claims } = await answer("gates", stored("mbpp"), "--claims", stored("claims.yaml"));
  expect(claims.map(({ verdict }) => verdict)).toEqual(["supported", "supported"]);
  for (const { claim } of claims) expect(README).toContain(claim);
});

test.each(["chisel", "lean", "fused", "direct"])("the README gives the figures of %s on MBPP", (arm) => {
  const { successes, totals } = aggregateOf("mbpp").arms[arm];
  expect(README).toContain(row(`\`${arm}\``, successes, totals.total_tokens));
});

describe.each(TEST_RUNS)("the figures of %s", (run) => {
  const { arms, ...overall } = aggregateOf(run);

  test("stand in the README", () => {
    const solved = ["native", "cot-only", "chisel"].map((arm) => arms[arm].successes).join(", ");
    const savings = [overall.native_saving_pct, overall.cot_saving_pct].map((pct) => `${pct.toFixed(1)}%`);
    const eligible = overall.benefit_claim_eligible ? "Yes" : "No";
    expect(overall.phase).toBe("test");
    expect(README).toContain(`${row(`\`${run}\``, overall.expected, solved, ...savings)} ${eligible}`);
  });

  test("give the documented verdicts on our aims and the gates", async () => {
    const { claims } = await answer("gates", stored(run), "--claims", stored("targets.yaml"));
    const failed = Object.keys(overall)
      .filter((key) => key.endsWith("_passed") && !overall[key])
      .map((key) => `\`${key.replace(/(_gate)?_passed$/, "")}\``);
    expect(REPRODUCE).toContain(
      row(`\`${run}\``, ...claims.map(({ verdict }) => verdict), failed.join(", ") || "None"),
    );
  });

  test.each(Object.keys(arms))("for %s stand in REPRODUCE.md", async (arm) => {
    const { successes, totals, certified_substitutions } = arms[arm];
    const spent = [totals.total_tokens, totals.output_tokens, totals.physical_provider_attempts];
    const cells = [`\`${arm}\``, successes, ...spent, certified_substitutions];
    if (arm !== "chisel") {
      const { saving } = await answer("compare", `${stored(run)}:${arm}`, `${stored(run)}:chisel`);
      cells.push(`${saving.pct.toFixed(1)}% (${saving.interval.map((end) => end.toFixed(1)).join(" to ")})`);
    }
    expect(REPRODUCE).toContain(row(...cells));
  });
});
