import { existsSync } from "node:fs";
import { z } from "zod";
import { UsageError } from "../config/errors.js";
import { readJson } from "../config/files.js";
import type { Lineage } from "../improve/lineage.js";

const trial = z
  .object({
    tasks: z.number(),
    tokens: z.tuple([z.number(), z.number()]),
    fixed: z.array(z.string()),
    broke: z.array(z.string()),
  })
  .nullable();
const value = z.unknown().default(null);

const lineageSchema: z.ZodType<Lineage> = z.object({
  strategy: z.string(),
  goal: z.enum(["tokens", "success"]),
  original: z.string(),
  finalist: z.string(),
  improved: z.boolean(),
  ending: z.string(),
  tokens: z.number(),
  saved_per_task: z.number(),
  validation: trial,
  edits: z.array(
    z.object({
      round: z.number(),
      parent: z.string(),
      version: z.string().nullable(),
      diff: z.array(z.object({ setting: z.string(), left: value, right: value })),
      why: z.string(),
      cites: z.array(z.string()),
      train: trial,
      fate: z.string(),
    }),
  ),
});

export function readLineage(file: string): Lineage | null {
  if (!existsSync(file)) return null;
  const result = lineageSchema.safeParse(readJson(file));
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new UsageError(`${file} is damaged at "${issue?.path.join(".")}": ${issue?.message}`);
}
