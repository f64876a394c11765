import { z } from "zod";
import { UsageError } from "../config/errors.js";
import { readJson } from "../config/files.js";
import { pricesSchema } from "../ledger/manifest.js";
import { countersOf, type Figures } from "./totals.js";

const count = z.int().nonnegative();

const counters = z
  .object({ input_tokens: count, output_tokens: count, total_tokens: count, physical_provider_attempts: count })
  .refine((it) => it.total_tokens === it.input_tokens + it.output_tokens, "total_tokens is not input plus output");

const arm = z
  .object({
    expected: count,
    settled: count,
    successes: count.nullable(),
    certified_substitutions: count,
    unknown_requests: count,
    totals: counters,
    abandoned: counters.default(countersOf({ input: 0, output: 0, calls: 0 })),
    cached_tokens: count.nullable().default(null),
    least_tokens: count.optional(),
    most_tokens: count.nullish(),
  })
  .refine((it) => (it.successes ?? 0) <= it.settled, "there are more successes than settled episodes")
  .refine((it) => it.expected === 0 || it.settled <= it.expected, "more episodes are settled than expected")
  .refine((it) => (it.cached_tokens ?? 0) <= it.totals.input_tokens, "more tokens are cached than were input");

const fileSchema = z.object({
  arms: z.record(z.string(), arm),
  benchmark: z.string(),
  phase: z.string(),
  expected: count,
  model: z.string().nullable().default(null),
  /** What the actor was shown of a page. */
  observe: z.string().optional(),
  scripted: z.boolean().default(false),
  repeats: z.int().positive().default(1),
  epsilon: z.number().nonnegative().default(0),
  prices: pricesSchema.nullable().default(null),
  earlier_configurations: count.nullable().default(null),
});

/** What was run, under the names that aggregate.json gives it. */
export type Setting = Omit<z.infer<typeof fileSchema>, "arms">;

/** Reads the counts of an aggregate file, and none of its percentages or verdicts. */
export function readBare(file: string): { setting: Setting; arms: [string, Figures][] } {
  const result = fileSchema.safeParse(readJson(file));
  if (!result.success) {
    const [issue] = result.error.issues;
    throw new UsageError(`${file} is not a sound aggregate file: at "${issue?.path.join(".")}", ${issue?.message}`);
  }
  const { arms, ...setting } = result.data;
  return { setting, arms: Object.entries(arms).map(([name, stated]) => [name, figuresOf(stated)]) };
}

/** A stated reading is taken only where it is no kinder than the totals. */
function figuresOf({ least_tokens, most_tokens, ...stated }: z.infer<typeof arm>): Figures {
  const known = stated.totals.total_tokens + stated.abandoned.total_tokens;
  const bounded = stated.unknown_requests === 0 || typeof most_tokens === "number";
  return {
    ...stated,
    least_tokens: Math.min(least_tokens ?? Infinity, stated.totals.total_tokens),
    most_tokens: bounded ? Math.max(most_tokens ?? 0, known) : null,
  };
}
