import { advances, type Contrast, contrast, harms } from "./contrast.js";
import type { Lab, Result, Strategy, Version } from "./types.js";

/** Successive halving: by each stage this share of the tasks has been run, by at most so many candidates. */
const STAGES = [
  { share: 0.2, field: Infinity },
  { share: 0.45, field: 5 },
  { share: 0.8, field: 2 },
] as const;

/** In standard errors. Dropping is cautious and promoting loose, since the final selection is the strict one. */
const CLEAR = 2.58;
const HARM = 2;
const SUPPORT = 1;

export interface Placing {
  readonly version: Version;
  readonly contrast: Contrast;
  /** Null for a candidate that is fit to be promoted. */
  readonly dropped: "harmful" | "worse" | "outraced" | "unconvincing" | null;
}

/** Runs the candidates beside the incumbent on shared blocks of tasks, and gives those fit for promotion first. */
export async function race(
  {
    incumbent,
    candidates,
    tasks,
    round,
  }: { incumbent: Version; candidates: readonly Version[]; tasks: readonly string[]; round: number },
  lab: Pick<Lab, "measure">,
  goal: Strategy["goal"],
): Promise<Placing[]> {
  const out: Placing[] = [];
  let running = candidates;
  let finishers: Placing[] = [];
  for (const [stage, { share }] of STAGES.entries()) {
    const block = tasks.slice(0, Math.ceil(share * tasks.length));
    const [rival = [], ...results]: Result[][] = await lab.measure([incumbent, ...running], block, round);
    const next = STAGES[stage + 1];
    finishers = [];
    const ranked = running
      .map((version, at) => ({ version, contrast: contrast(rival, results[at] ?? [], goal) }))
      .sort((a, b) => b.contrast.gain - a.contrast.gain);
    for (const entry of ranked) {
      const dropped = next ? early(entry.contrast, finishers.length >= next.field) : final(entry.contrast, goal);
      (dropped ? out : finishers).push({ ...entry, dropped });
    }
    running = finishers.map(({ version }) => version);
    if (running.length === 0) break;
  }
  return [...finishers, ...out];
}

/** The most episodes that a race of `candidates` takes for each task that it may draw on. */
export function episodesPerTask(candidates: number): number {
  return STAGES.reduce(
    (total, { share, field }, stage) =>
      total + (share - (STAGES[stage - 1]?.share ?? 0)) * (1 + Math.min(candidates, field)),
    0,
  );
}

function early(standing: Contrast, fieldIsFull: boolean): Placing["dropped"] {
  if (harms(standing, CLEAR)) return "harmful";
  if (standing.z < -CLEAR) return "worse";
  return fieldIsFull ? "outraced" : null;
}

function final(standing: Contrast, goal: Strategy["goal"]): Placing["dropped"] {
  if (harms(standing, HARM)) return "harmful";
  return advances(standing, goal) && standing.z >= SUPPORT ? null : "unconvincing";
}
