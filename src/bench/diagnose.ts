import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { messageOf } from "../config/errors.js";
import type { Finding } from "../config/finding.js";
import { tasksOf } from "../ledger/manifest.js";
import type { SandboxMode } from "../sandbox/types.js";
import { type Files, isCodingBenchmark } from "./coding.js";
import { DATASETS, findDataset, verified } from "./data.js";
import type { Benchmark, Stage } from "./types.js";

export function diagnoseData(): Finding[] {
  return Object.entries(DATASETS).map(([name, dataset]): Finding => {
    const path = findDataset(dataset);
    if (!path) {
      const fix = `it is downloaded on first use; offline, put ${dataset.file} in the folder that HMM_DATA_DIR names`;
      return { name, status: "warn", detail: "not downloaded yet", fix };
    }
    try {
      verified(dataset, path);
      return { name, status: "ok", detail: path };
    } catch (error) {
      return { name, status: "fail", detail: messageOf(error), fix: `delete ${path}` };
    }
  });
}

/** Plays each task twice, as an episode would: once with its reference, and once with an empty answer. */
export async function diagnoseBenchmark(benchmark: Benchmark, sandbox: SandboxMode): Promise<Finding[]> {
  if (!isCodingBenchmark(benchmark)) return [await opensATask(benchmark, sandbox)];
  const references = [...benchmark.references];
  const stage = await benchmark.start({ sandbox });
  const limit = pLimit(availableParallelism());
  const faults = await limit.map(references, ([id, files]) => faultsOf(stage, id, files)).finally(stage.close);
  const { train, validation, test } = benchmark.partition;
  const tried = references.filter(([, files]) => files).length;
  const sizes = `${train.length} train, ${validation.length} validation, ${test.length} test`;
  const findings: Finding[] = [{ name: benchmark.name, status: "ok", detail: `tasks: ${sizes}` }];
  if (faults.flat().length > 0) findings.push(...faults.flat());
  else
    findings.push({
      name: "tests",
      status: "ok",
      detail: `every reference passes (${tried}), and every empty answer fails`,
    });
  if (tried === references.length) return findings;
  const detail = `${references.length - tried} tasks have no reference, so nothing shows that they can be solved`;
  return [...findings, { name: "references", status: "warn", detail, fix: "give each task a reference" }];
}

/** Without references, opening a task still tries what it needs, such as the browser and a download. */
async function opensATask({ name, partition, start }: Benchmark, sandbox: SandboxMode): Promise<Finding> {
  const [task = ""] = tasksOf(partition, "all");
  const stage = await start({ sandbox });
  await stage
    .open(task)
    .then((environment) => environment.close())
    .finally(stage.close);
  return { name, status: "ok", detail: `${task} opens` };
}

async function faultsOf(stage: Stage, id: string, reference: Files | null): Promise<Finding[]> {
  const fault = (detail: string, fix: string): Finding => ({ name: id, status: "fail", detail, fix });
  const faults: Finding[] = [];
  if ((await play(stage, id, null)).solved) faults.push(fault("an empty answer passes", "add a test that it fails"));
  if (!reference) return faults;
  const { check, solved, score } = await play(stage, id, reference);
  const fix = "correct the reference or the tests";
  if (check) faults.push(fault(`the reference fails the public check: ${check}`, fix));
  else if (!solved) faults.push(fault(`the reference passes ${score.passed} of ${score.total} hidden tests`, fix));
  return faults;
}

async function play(stage: Stage, id: string, files: Files | null) {
  const environment = await stage.open(id);
  for (const [path, content] of Object.entries(files ?? { [environment.adapter.answerFile]: "" })) {
    await environment.act({ tool: "write_file", args: { path, content } });
  }
  const receipt = files && environment.adapter.check && (await environment.act(environment.adapter.check));
  const score = await environment.score().finally(environment.close);
  const check = receipt && receipt.exit !== 0 ? receipt.output.replaceAll("\n", "; ").slice(-300) || "no output" : null;
  return { check, score, solved: score.passed === score.total };
}
