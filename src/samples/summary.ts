import { counted, percent, whole } from "../evidence/numbers.js";
import { paragraphs, table } from "../terminal/table.js";
import type { Summary } from "./score.js";

const MODULE_FIX = "To allow one, install it for the system's Python or for the one that HMM_PYTHON names.";

export function renderSummary(summary: Summary, asked: readonly number[] = []): string {
  const { benchmark, tasks, benchmark_tasks, samples, passed, timed_out, missing_modules, pass_at_k } = summary;
  const scope = `${counted(samples, "sample")} for ${whole(tasks)} of ${counted(benchmark_tasks, "task")}`;
  const rows = pass_at_k.map(({ k, estimate, interval }) => [
    `pass@${k}`,
    percent(100 * estimate),
    `(95% interval ${interval.map((end) => percent(100 * end, 1)).join(" to ")})`,
  ]);
  const missing = asked.filter((k) => !pass_at_k.some((found) => found.k === k));
  return paragraphs(
    `${benchmark}: ${scope}; ${whole(passed)} passed, ${whole(timed_out)} timed out`,
    table(rows),
    missing.map((k) => `pass@${k} needs ${k} samples for every task.`).join("\n"),
    missing_modules > 0 ? `${counted(missing_modules, "sample")} failed on a missing module. ${MODULE_FIX}` : "",
  );
}
