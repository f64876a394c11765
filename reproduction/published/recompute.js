#!/usr/bin/env node
// Recomputes the published figures in this folder with hmm's own code. Build first.
import { fileURLToPath } from "node:url";
import { readLayer } from "../../dist/config/yaml.js";
import { aggregateOf } from "../../dist/evidence/aggregate.js";
import { ratesOf, weigh } from "../../dist/evidence/cost.js";
import { decide } from "../../dist/evidence/decision.js";
import { GATES } from "../../dist/evidence/gates/names.js";
import { percent, savingOf } from "../../dist/evidence/numbers.js";
import { renderBreakdown } from "../../dist/report/breakdown.js";
import { renderComparison } from "../../dist/report/comparison.js";
import { renderDecision } from "../../dist/report/gates.js";
import { paragraphs, table } from "../../dist/terminal/table.js";

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const decision = await decide(here("mbpp.json"), { claims: here("claims.yaml"), require: GATES });
const aggregate = aggregateOf(decision.evidence);

console.log(
  paragraphs(
    "== From integers ==",
    renderComparison(aggregate),
    renderBreakdown(aggregate),
    renderDecision(decision),
    "== In money, if output costs four times as much as input, and 90% of input is cached at a tenth ==",
    table(["native", "cot-only"].map(inMoney), 2),
    "== From rounded means, which give a range and not a figure ==",
    table([["setting", "arm", "solved", "saved"], ...readLayer(here("rounded.yaml")).data.flatMap(fromRounded)], 2),
  ),
);

function inMoney(control) {
  const rates = ratesOf({ input: 1, output: 4, cached_input: 0.1 });
  const cost = (arm) => {
    const { input_tokens: input, output_tokens: output } = aggregate.arms[arm].totals;
    return weigh({ input, output, cached: 0.9 * input }, rates);
  };
  return [`chisel against ${control}:`, `${percent(savingOf(cost(control), cost("chisel")), 0)} saved`];
}

function fromRounded({ setting, tasks, control, candidates }) {
  return candidates.map(({ name, tokens, solved }) => {
    const limit = (error) => percent(savingOf(control.tokens + error, tokens - error));
    const range = tokens === null ? "no tokens given" : `${limit(-0.005)} to ${limit(0.005)}`;
    return [setting, name, `${control.solved} -> ${solved} of ${tasks}`, range];
  });
}
