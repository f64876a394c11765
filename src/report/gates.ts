import type { Evidence } from "../evidence/evidence.js";
import type { Judgement } from "../evidence/gates/judge.js";
import { counted } from "../evidence/numbers.js";
import type { Run } from "../evidence/run.js";
import { table } from "./table.js";

export function renderGates({ gates }: Judgement): string {
  const rows = Object.entries(gates).flatMap(([name, { passed, lines }]) =>
    lines.map((line, index) => (index === 0 ? [passed ? "pass" : "FAIL", name, line] : ["", "", line])),
  );
  return table(rows, 3);
}

/** A verdict is worth less the more configurations were tried before it. */
export function renderHistory({ setting: { earlier_configurations: earlier } }: Evidence): string {
  if (earlier === null) return "";
  return `Before this one, ${counted(earlier, "configuration")} had been run on this test split with this actor.`;
}

/** The command that adds or resumes the arms that the gates lack. */
export function renderNextStep({ run }: Evidence, { unfinished }: Judgement): string {
  if (!run || unfinished.length === 0 || run.manifest.experiment.tasks.length === 0) return "";
  return `To finish, with the same actor and settings as before:\n  ${commandFor(run, unfinished)}`;
}

function commandFor({ dir, manifest }: Run, arms: readonly string[]): string {
  const { benchmark, split, limit, repeats, sandbox } = manifest.experiment;
  const words = [
    ...["hmm", "run", "--bench", benchmark],
    ...arms.flatMap((arm) => ["--arm", manifest.arms[arm]?.source ?? arm]),
    ...(split === "test" ? [] : ["--split", split]),
    ...(limit === null ? [] : ["--limit", String(limit)]),
    ...(repeats === 1 ? [] : ["--repeats", String(repeats)]),
    ...(sandbox === "none" ? ["--sandbox", sandbox] : []),
    ...["--out", dir],
  ];
  return words.map((word) => (/^[\w./:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}
