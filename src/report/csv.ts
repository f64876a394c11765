import { stringify } from "csv-stringify/sync";
import type { Evidence } from "../evidence/evidence.js";

/** A row for each settled episode. Task ids are users' text, so none may reach a spreadsheet as a formula. */
export function renderCsv(runs: readonly Evidence[]): string {
  const rows = runs.flatMap((evidence) => {
    const origin = runs.length > 1 && originOf(evidence);
    return [...evidence.arms].flatMap(([arm, { tasks = [] }]) =>
      tasks.map(({ score, ...episode }) => ({
        ...origin,
        arm,
        ...episode,
        tests_passed: score?.passed,
        tests_total: score?.total,
      })),
    );
  });
  return stringify(rows, { header: true, escape_formulas: true, cast: { boolean: String } });
}

function originOf({ path, run, setting: { benchmark, phase, observe, model, scripted } }: Evidence): object {
  return { run: path, benchmark, split: phase, observe, host: run?.manifest.experiment.host.name, model, scripted };
}
