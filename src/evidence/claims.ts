import { z } from "zod";
import { loadYaml } from "../config/yaml.js";
import { type Comparison, compare } from "./compare.js";
import { CANDIDATE, CONTROL, type Evidence, NATIVE } from "./evidence.js";
import { BAR } from "./gates/contest.js";
import { sideReader } from "./sides.js";
import { type Verdict, weakest } from "./statistics/inference.js";

/** `80%` is the number 80. */
const percentage = (schema: z.ZodNumber): z.ZodType<number> =>
  z.preprocess((it) => (typeof it === "string" && /^-?[\d.]+ ?%$/.test(it) ? Number(it.slice(0, -1)) : it), schema);

export const claimSchema = z.strictObject({
  /** The sentence that is to be published. */
  claim: z.string().min(1),
  candidate: z.string().default(CANDIDATE),
  /** A claim that names no control must hold against both. */
  against: z
    .preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string()).min(1))
    .default([NATIVE, CONTROL]),
  min_saving: percentage(z.number().lt(100)),
  margin: percentage(z.number().min(0).lt(100)).default(BAR.margin),
  metric: z.enum(["tokens", "cost"]).default("tokens"),
});

export type Claim = z.infer<typeof claimSchema>;

export interface TestedClaim {
  readonly claim: string;
  readonly verdict: Verdict;
  readonly comparisons: readonly Comparison[];
}

export function readClaims(file: string): Claim[] {
  return loadYaml(file, z.strictObject({ claims: z.array(claimSchema).min(1) })).claims;
}

/** Also gives all the evidence that the claims rest on, which may reach into other runs. */
export async function testClaims(
  home: Evidence,
  claims: readonly Claim[],
): Promise<{ tested: TestedClaim[]; sources: Evidence[] }> {
  const readSides = sideReader(home);
  const sources = new Set([home]);
  const tested: TestedClaim[] = [];
  for (const { claim, candidate, against, ...question } of claims) {
    const comparisons: Comparison[] = [];
    for (const control of against) {
      const sides = await readSides(control, candidate);
      for (const { evidence } of sides) sources.add(evidence);
      comparisons.push(compare(...sides, question));
    }
    tested.push({ claim, verdict: weakest(comparisons.map(({ verdict }) => verdict)), comparisons });
  }
  return { tested, sources: [...sources] };
}
