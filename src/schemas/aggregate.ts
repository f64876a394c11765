import { z } from "zod";
import { GATES } from "../evidence/gates/names.js";
import { OUTCOMES } from "../ledger/events.js";
import { FORMAT, pricesSchema } from "../ledger/manifest.js";

const count = z.int().nonnegative();
const figure = z.number().nullable();
const interval = z.tuple([z.number(), z.number()]).nullable();
const verdict = z.enum(["supported", "inconclusive", "refuted"]);
const named = <T extends z.ZodType>(value: T) => z.record(z.string(), value);
const counts = (...names: string[]) => Object.fromEntries(names.map((name) => [name, count]));

const counters = z.object(counts("input_tokens", "output_tokens", "total_tokens", "physical_provider_attempts"));

const episode = counters.extend({
  task: z.string(),
  success: z.boolean().nullable(),
  score: z.object({ passed: count, total: count, reward: z.number().optional() }).nullable(),
  outcome: z.enum(OUTCOMES),
  ...counts("repeat", "unknown_requests", "certified_substitutions", "ms"),
});

const arm = z.object({
  ...counts("expected", "settled", "certified_substitutions", "unknown_requests", "least_tokens"),
  successes: count.nullable(),
  totals: counters,
  abandoned: counters,
  cached_tokens: count.nullable(),
  most_tokens: count.nullable(),
  money: figure,
  development: z.object({ tokens: count, amortized_tokens_per_task: figure, break_even_tasks: figure }).nullable(),
  ...counts("known_cached_tokens", "dearest_5pct_tokens", "episode_ms", "call_ms"),
  ...counts("checked_episodes", "supplied_steps", "graphs"),
  reasoning_tokens: count.nullable(),
  by_purpose: named(counters),
  outcomes: named(count),
  replies: z.object(counts("answered", "cut_off", "read", "malformed")),
  graphs_dropped: named(count),
  fallbacks: named(count),
  tasks: z.array(episode),
});

const pairedTest = z.object({
  verdict,
  ...counts("tasks", "pairs", "clusters"),
  saving: z.object({
    verdict,
    pct: figure,
    worst_pct: figure,
    interval,
    supported_pct: figure,
    clusters_needed: figure,
  }),
  success: z.object({ verdict, points: z.number(), interval, supported_margin: figure, clusters_needed: figure }),
  tasks_needed: count.nullable(),
});

const loop = z.object({
  conditions: named(z.looseObject({ ...counts("loops", "tokens", "regressions_caught") })),
  against: named(pairedTest.loose()),
});

/** The aggregate.json of a run directory. docs/aggregate.md explains each key. Later versions may add keys. */
export const aggregateSchema = z.object({
  format: z.literal(FORMAT),
  benchmark: z.string(),
  phase: z.string(),
  model: z.string(),
  observe: z.string().optional(),
  scripted: z.boolean(),
  ...counts("repeats", "expected", "settled"),
  epsilon: z.number(),
  prices: pricesSchema.nullable(),
  earlier_configurations: count.nullable(),
  complete: z.boolean(),
  candidate: z.string(),
  control: z.string(),
  native_saving_pct: figure,
  cot_saving_pct: figure,
  native_saving_worst_pct: figure,
  cot_saving_worst_pct: figure,
  ...Object.fromEntries(GATES.map((gate) => [gate, z.boolean()])),
  statistics: z.object({ native: pairedTest.nullable(), cot: pairedTest.nullable() }),
  breakdown: named(z.object({ native: z.number(), context_handling: z.number(), reuse: z.number() })).nullable(),
  partition_sha256: z.string(),
  ledger: named(z.object({ lines: count, hash: z.string() })),
  faults: z.array(z.string()),
  arms: named(arm),
  loop: loop.optional(),
});
