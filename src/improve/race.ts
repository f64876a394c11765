import { advances, type Contrast, contrast, harms } from "./contrast.js";
import { type Lab, OutOfBudget, type Strategy, type Version } from "./types.js";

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
  let leaders: Omit<Placing, "dropped">[] = [];
  for (const [stage, { share }] of STAGES.entries()) {
    const block = tasks.slice(0, Math.ceil(share * tasks.length));
    const measured = await lab.measure([incumbent, ...running], block, round).catch((error: unknown) => {
      // Episodes may cost more than planned. What has been paid for then decides.
      if (error instanceof OutOfBudget && stage > 0) return null;
      throw error;
    });
    if (!measured) break;
    const [rival = [], ...results] = measured;
    const ranked = running
      .map((version, at) => ({ version, contrast: contrast(rival, results[at] ?? [], goal) }))
      .sort((a, b) => b.contrast.gain - a.contrast.gain);
    const next = STAGES[stage + 1];
    leaders = [];
    for (const entry of ranked) {
      const dropped = next ? early(entry.contrast, leaders.length >= next.field) : null;
      if (dropped) out.push({ ...entry, dropped });
      else leaders.push(entry);
    }
    running = leaders.map(({ version }) => version);
    if (running.length === 0) break;
  }
  const judged = leaders.map((entry) => ({ ...entry, dropped: final(entry.contrast, goal) }));
  return [...judged.filter(({ dropped }) => !dropped), ...judged.filter(({ dropped }) => dropped), ...out];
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
