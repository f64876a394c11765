import { z } from "zod";

/** What a host allows one episode, under every arm alike. */
export const limitsSchema = z.strictObject({
  /** Requests to the arm, whether a call or a graph answers them. */
  steps: z.int().positive().default(10),
  seconds: z.number().positive().default(1800),
  /** Malformed replies in a row. */
  malformed: z.int().positive().default(3),
});

export type Limits = z.infer<typeof limitsSchema>;
