import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packaged } from "../../src/config/paths.js";
import { aggregateSchema } from "../../src/schemas/aggregate.js";
import { hmm, scratch } from "../support/cli.js";
import { additions, coder } from "../support/coder.js";
import { filesIn } from "../support/files.js";
import { startServer } from "../support/server.js";

const read = (...path) => parse(readFileSync(packaged(...path), "utf8"));
const ajv = new Ajv({ strictTuples: false, allowUnionTypes: true });
const validators = new Map();

/** What the built schema has against the data, by a validator that knows nothing of zod. */
function faultsOf(name, data) {
  if (!validators.has(name)) validators.set(name, ajv.compile(read("schemas", `${name}.json`)));
  const validate = validators.get(name);
  return validate(data) ? null : ajv.errorsText(validate.errors);
}

test.each([
  ...["arm", "actor", "host"].flatMap((name) => filesIn(`configs/${name}s`).map((file) => [file, name])),
  ...filesIn("configs/prompts").map((file) => [file, "prompts"]),
  ["datasets/starter.yaml", "tasks"],
  ...["published/claims", "claims", "targets"].map((name) => [`reproduction/${name}.yaml`, "claims"]),
])("%s fits the schema %s", (file, name) => {
  expect(faultsOf(name, read(file))).toBeNull();
});

test.each([
  ["running.md", /^bench:/m, "run"],
  ["arms.md", /^extends:/m, "arm"],
  ["benchmarks.md", /^- id:/m, "tasks"],
  ["benchmarks.md", /^answer:/m, "task"],
  ["compare.md", /^claims:/m, "claims"],
])("the example in docs/%s with %s fits the schema %s", (page, mark, name) => {
  const blocks = [...readFileSync(packaged("docs", page), "utf8").matchAll(/```yaml\n(.*?)```/gs)];
  expect(faultsOf(name, parse(blocks.find(([, text]) => mark.test(text))[1]))).toBeNull();
});

test.each([
  ["run", { bench: "mbpp", spilt: "test" }],
  ["run", { limits: { steps: 0 } }],
  ["arm", { extends: "chisel", graph: { execute: "yes" } }],
  ["prompts", { tools: { frist: {} } }],
  ["actor", { dialect: "xml" }],
  ["host", { command: "one string" }],
  ["tasks", [{ id: 1, prompt: "No tests." }]],
  ["task", { memory_mib: "much" }],
  ["claims", { claims: [{ claim: "No saving is named." }] }],
  ["aggregate", { ...read("reproduction/validation/mbpp/aggregate.json"), benefit_claim_eligible: "false" }],
])("the schema %s refuses a fault (%#)", (name, data) => {
  expect(faultsOf(name, data)).toMatch(/must/);
});

function expectDescribed(aggregate) {
  expect(faultsOf("aggregate", aggregate)).toBeNull();
  // Parsing drops the keys that the schema does not know.
  expect(aggregateSchema.parse(aggregate)).toEqual(aggregate);
}

test.each(filesIn("reproduction", "/aggregate.json"))("%s is described in full", (file) => {
  expectDescribed(JSON.parse(readFileSync(packaged(file), "utf8")));
});

test("so is the aggregate of a run that was cut short, with a call of unknown cost", async () => {
  const dir = scratch();
  const { url } = await startServer((body, call) => (call === 1 ? { ...coder(body), usage: null } : coder(body)));
  await hmm(dir, ["run", "--bench", additions(dir, 5), "--base-url", url, "--budget", "1", "--concurrency", "1"]);
  const aggregate = JSON.parse((await hmm(dir, ["aggregate", "--json"])).stdout);
  expect(aggregate.complete).toBe(false);
  expectDescribed(aggregate);
});
