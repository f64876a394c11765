import { z } from "zod";

/** What a host allows one episode, under every arm alike. */
export const limitsSchema = z.strictObject({
  /** Requests to the arm, whether a call or a graph answers them. */
  steps: z.int().positive().optional(),
  seconds: z.number().positive().optional(),
  /** Malformed replies in a row. */
  malformed: z.int().positive().optional(),
});

export type Limits = Required<z.infer<typeof limitsSchema>>;

/** For a benchmark that has no limits of its own. */
export const DEFAULT_LIMITS: Limits = { steps: 10, seconds: 1800, malformed: 3 };
