import { z } from "zod";
import { parseJson } from "../actor/reply.js";
import { settingsSchema } from "../actor/settings.js";
import { eventSchema } from "../ledger/events.js";
import { runSchema } from "../run/settings.js";

/** The ids of the runs that have been offered, scored by when they began. */
export const RUNS = "hmm:runs";
export const PREFIX = "hmm";

export function keysOf(run: string) {
  const key = (name: string): string => `${PREFIX}:${run}:${name}`;
  return {
    /** What the run is. It expires a lease after its coordinator last renewed it. */
    offer: key("offer"),
    /** A stream of the workers' reports. Each is deleted once the ledger has it. */
    inbox: key("inbox"),
    /** Who has which attempt, for a coordinator that resumes. */
    holds: key("holds"),
    /** Channels: the end of the run, and the answers for one worker. */
    over: key("over"),
    answers: (worker: string): string => key(`answers:${worker}`),
  };
}

/** In ms: how often a sign of life is given, when silence is taken for death, and how long an outage is waited out. */
export type Timing = Record<"beat" | "lease" | "patience", number>;

export function timingOf(leaseSeconds: number): Timing {
  const lease = Math.round(leaseSeconds * 1000);
  return { beat: Math.min(1000, Math.floor(lease / 4)), lease, patience: 4 * lease };
}

/** The settings that a worker takes from a run. None of them names a file, a program or an address. */
export const runPart = z.object(
  runSchema.pick({
    split: true,
    limit: true,
    repeats: true,
    seed: true,
    epsilon: true,
    public_tests: true,
    partition: true,
    observe: true,
    limits: true,
    lease: true,
  }).shape,
);
export const actorPart = z.object(
  settingsSchema.omit({ base_url: true, default_url: true, weights: true, concurrency: true, prices: true }).shape,
);

export const offerSchema = z.object({
  hmm: z.string(),
  since: z.number(),
  /** Null for the user's own tasks. */
  bench: z.string().nullable(),
  embedded: z.boolean(),
  concurrency: z.int().positive(),
  settings: runPart,
  actor: actorPart,
  /** Only to be compared with what the worker arrives at by itself. */
  experiment: z.record(z.string(), z.unknown()),
  arms: z.record(z.string(), z.record(z.string(), z.unknown())),
});

export const jobSchema = z.object({ arm: z.string(), task: z.string(), repeat: z.int() });
export const holdsSchema = z.array(z.object({ token: z.string(), job: jobSchema, attempt: z.int(), at: z.string() }));

const halt = z.object({ kind: z.literal("halt"), reason: z.string(), wrongSetup: z.boolean() });
const json = z.string().refine((text) => parseJson(text) !== undefined);

const news = z.discriminatedUnion("type", [
  /** A sign of life, for the worker and for each attempt that it holds. A token names one attempt. */
  z.object({ type: z.literal("here"), tokens: z.array(z.string()) }),
  z.object({ type: z.literal("refuse"), reason: z.string() }),
  /** The worker takes no more jobs, for a fault of its own or of its endpoint. */
  z.object({ type: z.literal("stop"), halt }),
  z.object({ type: z.literal("leave") }),
  z.object({ type: z.literal("claim"), token: z.string(), job: jobSchema }),
  /** `from` counts the entries before these, so that one which is sent twice is written once. */
  z.object({
    type: z.literal("events"),
    token: z.string(),
    from: z.int().nonnegative(),
    entries: z.array(z.object({ event: eventSchema, texts: z.array(json) })),
    servers: z.array(z.object({ model: z.string().nullable(), version: z.string().nullable() })),
    /** With the last entries of an attempt. A setback is why its calls failed, where the task may be the cause. */
    release: z.object({ setback: z.string().nullable() }).optional(),
  }),
]);

/** `ask` numbers a report that awaits an answer. */
export const reportSchema = z.object({ worker: z.string(), ask: z.int().optional(), news });
/** A halt is for a worker that may take no further part. */
export const answerSchema = z.object({ ask: z.int(), granted: z.boolean(), halt: halt.optional() });

export type Offer = z.infer<typeof offerSchema>;
export type Job = z.infer<typeof jobSchema>;
export type Holds = z.infer<typeof holdsSchema>;
export type News = z.infer<typeof news>;
export type Events = Extract<News, { type: "events" }>;
export type Report = z.infer<typeof reportSchema>;
export type Answer = z.infer<typeof answerSchema>;

/** What Redis gives, or null if it is not of this shape. */
export function decode<T>(schema: z.ZodType<T>, text: string | null | undefined): T | null {
  return schema.safeParse(parseJson(text ?? "")).data ?? null;
}
