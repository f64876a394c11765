import { z } from "zod";
import { settingsSchema } from "../actor/settings.js";
import { armSchema, promptsSchema } from "../arms/settings.js";
import { taskSchema as rowSchema } from "../bench/own/file.js";
import { taskSchema as folderSchema } from "../bench/own/folder.js";
import { claimSchema } from "../evidence/claims.js";
import { hostSchema } from "../hosts/file.js";
import { developmentSchema } from "../ledger/manifest.js";
import { runSchema } from "../run/settings.js";
import { aggregateSchema } from "./aggregate.js";

const pagePromptsSchema = armSchema.shape.page_prompts.unwrap();
const rows = z.array(rowSchema);
const extending = { extends: z.string().optional() };
const orPercent = (schema: z.ZodType) => z.union([schema, z.string().regex(/^-?[\d.]+ ?%$/)]);

/** The loaders take these shorter forms too, and spell them out before they validate. */
const armFile = armSchema.extend({
  ...extending,
  prompts: z.union([z.string(), promptsSchema]),
  page_prompts: z.union([z.string(), pagePromptsSchema]),
  frozen: developmentSchema.extend({ sha256: z.string() }),
});
const claim = claimSchema.extend({
  against: z.union([z.string(), claimSchema.shape.against]),
  min_saving: orPercent(claimSchema.shape.min_saving).nonoptional(),
  margin: orPercent(claimSchema.shape.margin),
});

/** The JSON Schema of each file that users write, and of aggregate.json, by its name in schemas/. */
export function jsonSchemas(): Record<string, object> {
  return {
    run: whole(runSchema, "A config file of hmm run: see docs/running.md"),
    arm: layer(armFile, "An arm: see docs/arms.md"),
    prompts: layer(promptsSchema.extend({ ...pagePromptsSchema.shape, ...extending }), "Prompts: see docs/arms.md"),
    actor: layer(settingsSchema.extend(extending), "An actor's profile: see docs/actors.md"),
    host: layer(hostSchema.extend(extending), "An outside host: see docs/hosts.md"),
    tasks: whole(z.union([rows, z.object({ tasks: rows })]), "A file of Python tasks: see docs/benchmarks.md"),
    task: layer(folderSchema, "A task folder's task.yaml or benchmark.yaml: see docs/benchmarks.md"),
    claims: whole(z.strictObject({ claims: z.array(claim).min(1) }), "A claims file: see docs/compare.md"),
    aggregate: whole(aggregateSchema, "A run directory's aggregate.json: see docs/aggregate.md"),
  };
}

/** Draft 7 is the latest that the common editors know in full. */
const OPTIONS = { io: "input", target: "draft-7" } as const;

function whole(schema: z.ZodType, title: string): object {
  return { title, ...z.toJSONSchema(schema, OPTIONS) };
}

/** A file that is laid over another may leave out any key, and then does not get its default. */
function layer(schema: z.ZodType, title: string): object {
  const override = ({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void => {
    delete jsonSchema.required;
    delete jsonSchema.default;
  };
  return { title, ...z.toJSONSchema(schema, { ...OPTIONS, override }) };
}
