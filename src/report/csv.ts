import { stringify } from "csv-stringify/sync";
import type { Evidence } from "../evidence/evidence.js";

/** A row for each settled episode. Task ids are users' text, so none may reach a spreadsheet as a formula. */
export function renderCsv({ arms }: Evidence): string {
  const rows = [...arms].flatMap(([arm, { tasks = [] }]) =>
    tasks.map(({ score, ...episode }) => ({ arm, ...episode, tests_passed: score?.passed, tests_total: score?.total })),
  );
  return stringify(rows, { header: true, escape_formulas: true, cast: { boolean: String } });
}
