import { z } from "zod";
import { FORMS } from "../actor/dialects/types.js";
import { template } from "../config/template.js";

const limit = z.int().positive();

/** The system text and the example for one kind of call. */
const scene = z.strictObject({
  system: template("file", "check", "check_node"),
  example: z
    .array(z.string())
    .refine((turns) => turns.length % 2 === 0, "expected the user and the actor by turns, ending with the actor")
    .default([]),
  /** For an actor that takes a grammar, in place of the example. */
  grammar: z.enum(FORMS).nullish(),
});

/** A scene that starts afresh, with `user` as its only message. */
const freshScene = scene.extend({ user: template("task", "files", "output") });

/** A kind of call that has no scene of its own takes `first`. */
const dialectPrompts = z.strictObject({
  first: scene,
  next: scene.optional(),
  /** After an action that failed. */
  failed: scene.optional(),
  repair: freshScene.optional(),
  close: freshScene.optional(),
  /** The answer to a reply with no action in it. Without one, such a reply ends the episode. */
  reminder: z.string().optional(),
});

export const promptsSchema = z.strictObject({
  tools: dialectPrompts,
  text: dialectPrompts,
  /** The description of `then` in each tool's schema. */
  plan: z.string().default(""),
  select: template("task", "output", "options").default(""),
});

const pagePromptsSchema = z.strictObject({
  tools: dialectPrompts,
  /** The text dialect names a target by its number in a list of elements, and by coordinates in a screenshot. */
  text: dialectPrompts,
  text_with_screenshot: dialectPrompts,
  plan: z.string().default(""),
});

/** Every default is that of an ordinary loop, so a file lists only what its arm adds. */
export const armSchema = z.strictObject({
  name: z.string().optional(),
  control: z.string().nullable().default(null),
  graph: z
    .strictObject({
      write: z.boolean().default(false),
      execute: z.boolean().default(false),
      max_nodes: limit.default(8),
      max_fast_steps: limit.default(8),
      call_anyway: z.boolean().default(false),
    })
    .refine(({ write, execute }) => write || !execute, "a graph must be written to be executed")
    .prefault({}),
  context: z
    .strictObject({
      drop_reasoning: z.boolean().default(false),
      latest_only: z.boolean().default(false),
      output_cap: limit.nullable().default(null),
      fresh_repair: z.boolean().default(false),
      minimal_close: z.boolean().default(false),
      short_tools: z.boolean().default(false),
      few_tools: z.boolean().default(false),
      own_system: z.boolean().default(false),
      brief_history: z.boolean().default(false),
      reason_after_failure: z.boolean().default(false),
      image_scale: z.number().min(1).max(3).multipleOf(0.1).default(3),
      /** Rewrites history, and applies the stop rules, in a conversation that is no benchmark's task. */
      in_conversations: z.boolean().default(false),
    })
    .prefault({}),
  stop: z
    .strictObject({
      repairs: z.int().nonnegative().nullable().default(null),
      on_repeat: z.boolean().default(false),
      at_plan_end: z.boolean().default(false),
    })
    .prefault({}),
  think: z.enum(["always", "after_failure"]).default("always"),
  fuse: z.boolean().default(false),
  one_call: z.boolean().default(false),
  prompts: promptsSchema,
  page_prompts: pagePromptsSchema.optional(),
});

export type ArmSettings = Omit<z.infer<typeof armSchema>, "name" | "control">;
export type Economies = ArmSettings["context"];
export type Prompts = z.infer<typeof dialectPrompts>;
export type Scene = z.infer<typeof scene>;
